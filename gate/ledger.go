package gate

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"gitreview/internal/change"
)

// Search is how far to look for findings.
type Search int

// The searches, cheapest first.
const (
	Blockers   Search = iota // only what could block, in the files of the change
	Applying                 // everything that applies to the files of the change
	Everywhere               // on the whole branch, and under other paths than a new file's own
)

// How an anchor applies to a file's change, the surest way first.
const (
	atContent   = iota // the file has the flagged content
	wentThrough        // it had, on the way
	addsLine           // the change adds the flagged line
	samePlace          // the change edits the same place
)

type hold struct {
	Anchor
	how int
}

// Findings returns those that apply to a change, each as it stands there.
func (j *Judge) Findings(q Question) []Finding {
	byID := map[string]Finding{}
	add := func(findings []Finding) {
		for _, f := range findings {
			if known, ok := byID[f.ID]; !ok || f.outranks(known) {
				byID[f.ID] = f
			}
		}
	}
	files := q.Change.Files
	if q.Search == Everywhere {
		files = slices.Concat(files, slices.DeleteFunc(slices.Clone(j.branch().Change.Files), func(f Step) bool {
			_, ok := q.Change.File(f.Path)
			return ok
		}))
	}
	j.records.Expect(files[len(q.Change.Files):])
	for _, f := range files {
		_, own := q.Change.File(f.Path)
		flagged := j.flagged(f.Path, q.Search)
		// The review that credited this very step ran the built-in checks, and flagged the path if they objected.
		checked := (q.Search == Blockers || !own) && !flagged && len(j.edge(f).Seats) > 0
		if found := j.builtIn(q.Change, f, own && !checked); len(found) > 0 && !j.Unchanged(q, f) {
			add(found)
		}
		if q.Search == Blockers && !flagged && (f.New == Absent || len(j.refs(Tag{"blob", f.New.ID()})) == 0) {
			continue
		}
		b := j.branch()
		c, whole := b.Change, f
		if c.Base == "" {
			c = q.Change
		} else if whole, own = c.File(f.Path); !own {
			// The file is back at the base's content. Only what was raised against going back applies.
			if !b.Firm {
				add(Select(j.recorded(f, q.Search), func(x Finding) bool { return x.holds[0].State == f.New }))
			}
			continue
		}
		add(j.builtIn(c, whole, flagged || b.Shipped && (!checked || whole != f)))
		add(j.recorded(j.Unit(c, whole), q.Search))
	}
	findings := slices.Collect(maps.Values(byID))
	Sort(findings)
	return findings
}

// outranks says whether a finding is better shown in its file than in another that it also applies to, such as a copy.
func (f Finding) outranks(other Finding) bool {
	home := func(x Finding) bool {
		return slices.ContainsFunc(x.holds, func(h hold) bool { return h.Path == x.in.Path })
	}
	if f.State == other.State && f.intact == other.intact {
		return home(f) && !home(other)
	}
	return f.State == Open && (other.State != Open || f.intact)
}

func (j *Judge) flagged(path Path, search Search) bool {
	some, severe, err := j.records.Flagged(path)
	j.keep(err)
	return severe || some && search != Blockers
}

func (j *Judge) refs(tag Tag) []string {
	ids, err := j.records.Refs(tag)
	j.keep(err)
	return ids
}

func (j *Judge) dossier(id string) Dossier {
	d, ok := j.dossiers[id]
	if !ok {
		var err error
		d, err = j.records.Dossier(id)
		j.keep(err)
		j.dossiers[id] = d
	}
	return d
}

// trail is everything about a file's change that an anchor can be matched with.
type trail struct {
	Step
	contents  map[string]bool  // blob ids that it went through
	committed map[string]bool  // those of them that are certain, and not a guess at an earlier round
	added     map[string][]int // its added lines, by mark
	places    map[string]bool
	indexed   bool // its lines and places are worth looking up
}

func (j *Judge) trail(f Step, search Search) trail {
	t := trail{Step: f, contents: map[string]bool{}, added: map[string][]int{}, places: map[string]bool{}}
	flagged := j.flagged(f.Path, search) || f.From != "" && j.flagged(f.From, search)
	states := []State{f.Old, f.New}
	for _, h := range append(slices.Clone(j.steps(f)), f) {
		if states = append(states, h.New); flagged {
			for _, twin := range j.twinsOf(h) {
				states = append(states, twin.New)
			}
		}
	}
	for _, s := range states {
		t.contents[s.ID()] = true
	}
	delete(t.contents, "")
	t.committed = maps.Clone(t.contents)
	for _, s := range j.passed[f.Path] {
		t.contents[s.ID()] = true
	}
	if delete(t.contents, ""); j.branch().Shipped && f.Old.ID() != f.New.ID() {
		delete(t.contents, f.Old.ID())
	}
	t.indexed = flagged || search == Everywhere && f.Old == Absent && j.holdsFlaggedLine(f.New)
	if !t.indexed && len(j.watched) == 0 || !j.plain(f.Old) || !j.plain(f.New) {
		return t
	}
	marks := j.hash(f.New).marks
	for _, e := range j.Diff(f).Edits {
		for i := e.New; i < e.NewEnd; i++ {
			if marks[i] != "" {
				t.added[marks[i]] = append(t.added[marks[i]], i)
			}
		}
		for _, place := range j.places(f, e, false) {
			t.places[place] = true
		}
	}
	if f.Old == Absent || f.New == Absent { // even if it has no lines
		t.places[j.places(f, change.Edit{}, false)[0]] = true
	}
	return t
}

// holdsFlaggedLine says whether any finding, in whatever file, is filed under one of a content's lines.
func (j *Judge) holdsFlaggedLine(s State) bool {
	if j.plain(s) {
		for line := range strings.Lines(j.Text(s)) {
			if m := mark(line); m != "" && len(j.refs(Tag{"line", m})) > 0 {
				return true
			}
		}
	}
	return false
}

// recorded returns the findings in the notes that apply to one file's change.
func (j *Judge) recorded(f Step, search Search) (findings []Finding) {
	t := j.trail(f, search)
	ids := slices.Concat(j.watchedAt(Tag{"path", string(f.Path)}), j.watchedAt(Tag{"path", string(f.From)}))
	look := func(tag Tag, inNotes bool) {
		if ids = append(ids, j.watchedAt(tag)...); inNotes {
			ids = append(ids, j.refs(tag)...)
		}
	}
	for id := range t.contents {
		look(Tag{"blob", id}, true)
	}
	for m := range t.added {
		look(Tag{"line", m}, t.indexed)
	}
	for place := range t.places {
		look(Tag{"place", place}, t.indexed)
	}
	for _, id := range union(ids, nil) {
		if finding, ok := j.apply(j.dossier(id), t); ok {
			findings = append(findings, finding)
		}
	}
	return findings
}

// apply returns a finding as it stands in a file, if it applies there.
func (j *Judge) apply(d Dossier, t trail) (Finding, bool) {
	var holds []hold
	for _, a := range d.Anchors {
		if how, ok := j.match(a, t); ok {
			holds = append(holds, hold{a, how})
		}
	}
	if len(holds) == 0 || len(d.Raises) == 0 {
		return Finding{}, false
	}
	slices.SortStableFunc(holds, func(a, b hold) int { return cmp.Or(First(!a.Unsigned, !b.Unsigned), a.how-b.how, b.N-a.N) })
	f := Summarize(d)
	f.in, f.holds = t.Step, holds
	f.intact = true
	if best := holds[0]; !best.Attached {
		f.File = t.Path
		f.LineStart, f.LineEnd, f.intact = j.locate(best.Anchor, t.New)
	}
	if f.State == Open {
		f.close(j.holdingFix(f))
	}
	if f.Foreign = !slices.ContainsFunc(holds, func(h hold) bool { return j.own(h, t) }); f.Foreign && f.Blocking {
		f.Note = foreignNote
	}
	// Only an open blocker haunts a place. Anything else is left behind with the lines that it was about.
	f.Stale = !f.Severe && (!f.intact || holds[0].how == samePlace)
	switch {
	case j.watched[f.ID]:
		return f, true
	case holds[0].how == samePlace:
		return f, f.Blocking || f.State == Dismissed && f.Severe && !j.inBase(f)
	}
	return f, !f.Stale
}

// inBase says whether the code that a finding flagged was already there before the change.
func (j *Judge) inBase(f Finding) bool {
	lines := f.holds[0].Lines
	return len(lines) > 0 && j.hash(f.in.Old).count[lines[0]] > 0
}

func (j *Judge) match(a Anchor, t trail) (how int, ok bool) {
	samePath := a.Path == t.Path || a.Path == t.From
	if samePath && a.State == Absent && t.New == Absent {
		return atContent, true
	}
	if t.later(a) {
		return addsLine, j.addsLine(a, t)
	}
	if t.contents[a.State.ID()] && (samePath || j.moved(a, t)) {
		if a.State.ID() == t.New.ID() {
			return atContent, true
		}
		return wentThrough, true
	}
	if j.addsLine(a, t) {
		return addsLine, true
	}
	return samePlace, slices.ContainsFunc(a.Places, func(place string) bool { return t.places[place] })
}

func (j *Judge) addsLine(a Anchor, t trail) bool {
	return len(a.Lines) > 0 && len(t.added[a.Lines[0]]) > 0 && j.sameLine(a, t, a.Path == t.Path || a.Path == t.From)
}

// moved says whether content flagged under another path is the same code here: unless it is empty, it is.
func (j *Judge) moved(a Anchor, t trail) bool {
	return a.State.ID() != t.New.ID() || j.blob(t.New).size > 0
}

// sameLine says whether an added line that reads like the flagged one is it. Under another path it must have
// left its own. If it is common, or has moved and was not open in the last round, it needs a neighbour in common too.
func (j *Judge) sameLine(a Anchor, t trail, samePath bool) bool {
	h, present := j.hash(t.New), 0
	for _, m := range a.Lines {
		present += min(h.count[m], 1)
	}
	switch {
	case 2*present < len(a.Lines), !samePath && j.hash(j.at(a.Path)).has(a.Lines[0]):
		return false
	case (samePath || j.watched[a.Finding]) && !a.Common, len(a.Around) == 0:
		return true
	}
	return slices.ContainsFunc(t.added[a.Lines[0]], func(i int) bool {
		return slices.ContainsFunc(h.around(i), func(m string) bool { return slices.Contains(a.Around, m) })
	})
}

// Carry returns an anchor for a finding at the content that it now applies to, and whether it has one there already.
func (j *Judge) Carry(f Finding) (a Anchor, exists bool) {
	best := f.holds[0]
	if best.Attached {
		a = j.WorkAnchor(f.in, 0, 0)
	} else {
		a = j.WorkAnchor(f.in, f.LineStart, f.LineEnd)
	}
	a.Finding, a.Attached, a.Foreign, a.N = f.ID, best.Attached, f.Foreign, f.Dossier.NextAnchor()
	return a, slices.ContainsFunc(f.holds, func(h hold) bool { return h.Path == a.Path && h.State == a.State && h.Unsigned == best.Unsigned })
}

// NextAnchor returns the number for a finding's next anchor.
func (d Dossier) NextAnchor() (n int) {
	for _, a := range d.Anchors {
		n = max(n, a.N)
	}
	return n + 1
}

// AppliesTo returns the file through which a recorded finding applies to the change.
func (f Finding) AppliesTo() Path { return cmp.Or(f.in.Path, f.File) }
