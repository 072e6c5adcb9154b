package review

import (
	"slices"
	"strconv"
	"strings"

	"gitreview/gate"
	"gitreview/internal/checks"
	"gitreview/internal/merge"
	"gitreview/internal/render"
	"gitreview/lenses"
	"gitreview/notes"
)

// ledger is the findings that a new claim may repeat: those that applied before the run, and the run's own.
type ledger struct {
	before     map[string]gate.Finding
	wordings   map[gate.Path][]wording
	raised     map[string]bool      // by this run
	about      map[string]gate.Step // the file of each candidate
	shown      map[string][]*item   // what the seat that raised each was shown
	candidates []string             // not yet considered for validation
}

type wording struct {
	merge.Item
	id string
}

func newLedger(findings []gate.Finding) *ledger {
	l := &ledger{before: map[string]gate.Finding{}, wordings: map[gate.Path][]wording{}, raised: map[string]bool{}, about: map[string]gate.Step{}, shown: map[string][]*item{}}
	for _, f := range findings {
		// What is raised here gets its own id, so that it can be shared without the words of other work.
		if l.before[f.ID] = f; f.Automatic() || f.Foreign && f.State != gate.Dismissed {
			continue
		}
		for _, raise := range f.Dossier.Raises {
			if raise.Unsigned && len(f.Dossier.Decisions) > 0 { // it could draw a new blocker under an old dismissal
				continue
			}
			raise.File, raise.LineStart, raise.LineEnd = f.File, f.LineStart, f.LineEnd
			l.add(raise)
		}
	}
	return l
}

func itemOf(r gate.Raise) merge.Item {
	return merge.Item{
		Source: r.Run + " " + r.Model + " " + r.Role, File: string(r.File), Start: r.LineStart, End: r.LineEnd,
		Title: r.Title, Body: r.Body, Fix: r.Fix, Blocker: r.Severe(),
	}
}

func (l *ledger) add(r gate.Raise) {
	l.wordings[r.File] = append(l.wordings[r.File], wording{itemOf(r), r.Finding})
}

// match returns the id of the finding that a claim repeats, or "".
func (l *ledger) match(r gate.Raise) string {
	item, known := itemOf(r), l.wordings[r.File]
	// What one seat reports at two places is two findings, however much both resemble a third.
	taken := map[string]bool{}
	for _, w := range known {
		taken[w.id] = taken[w.id] || w.Source == item.Source && (w.End < item.Start || item.End < w.Start)
	}
	known = slices.DeleteFunc(slices.Clone(known), func(w wording) bool { return taken[w.id] })
	var items []merge.Item
	for _, w := range known {
		items = append(items, w.Item)
	}
	if i := merge.Match(items, item); i >= 0 {
		return known[i].id
	}
	return ""
}

func (l *ledger) knows(id string) bool {
	_, earlier := l.before[id]
	_, own := l.raised[id]
	return earlier || own
}

// What a finding may hold, in characters. A seat's whole answer is in its transcript.
const (
	maxTitle = 80
	maxBody  = 4000
)

// prose makes a model's words fit for the notes.
func (r *run) prose(text string, most int) string {
	return render.Clip(r.clean(checks.Mask("", strings.ToValidUTF8(text, "\uFFFD"))), most)
}

// raise grounds a claim, gives it the id of the finding that it repeats or a new one, and returns its write.
func (r *run) raise(a answer, c lenses.Claimed) (func(*notes.Batch), error) {
	g, err := r.ground(c, a.items)
	if err != nil {
		return nil, err
	}
	raise := gate.Raise{
		Claim: gate.Claim{
			Priority: *c.Priority, Confidence: *c.Confidence, File: g.file.Path, LineStart: g.start, LineEnd: g.until,
			Title: r.prose(even(c.Title), maxTitle), Body: r.prose(c.Body, maxBody), Fix: r.prose(c.Fix, maxBody), Evidence: gate.Excerpt(g.code),
		},
		Source: gate.Source{Model: a.seat.Model, Role: a.seat.Role}, ModelID: a.seat.ModelID, Run: r.board.Run(),
		Unproven: !g.found, Aside: g.found && r.aside(g, c, a.items),
	}
	if g.code == "" {
		raise.Evidence = gate.Excerpt(r.prose(c.Evidence, maxBody))
	}
	var dossier gate.Dossier
	if raise.Finding = r.ledger.match(raise); raise.Finding != "" {
		dossier, err = r.Notes.Dossier(raise.Finding)
	} else {
		raise.Finding, dossier, err = r.newID(raise)
	}
	if err != nil {
		return nil, err
	}
	anchors, err := r.anchors(g, a.items)
	earlier, applied := r.ledger.before[raise.Finding]
	for i := range anchors {
		anchor := &anchors[i]
		anchor.Finding, anchor.N, anchor.Open, anchor.Sighting = raise.Finding, earlier.Dossier.NextAnchor(), true, r.sighting
		for _, fix := range dossier.Fixes { // whatever fixed it before has not fixed it here
			if fix.ID == earlier.HoldingFix() || !applied {
				anchor.Voids = append(anchor.Voids, fix.ID)
			}
		}
	}
	r.ledger.add(raise)
	if _, again := r.ledger.raised[raise.Finding]; !again || raise.Severe() {
		r.ledger.candidates = append(r.ledger.candidates, raise.Finding)
	}
	r.ledger.raised[raise.Finding], r.ledger.about[raise.Finding], r.ledger.shown[raise.Finding] = true, g.file, a.items
	return func(b *notes.Batch) {
		b.Raise(raise, r.manifest)
		if raise.Unproven && (r.req.Validate == "none" || a.self) { // so that no confirmation is taken to be owed
			b.Validation(gate.Validation{Finding: raise.Finding, Reason: "not asked for", Model: raise.Model, Run: raise.Run})
		}
		for _, anchor := range anchors {
			b.Anchor(anchor, raise.Severe() || earlier.Severe)
		}
	}, err
}

// newID derives an id from what a finding says and quotes, so that two clones that raise it agree. It steps past
// an id that another finding has.
func (r *run) newID(raise gate.Raise) (string, gate.Dossier, error) {
	for n := 0; ; n++ {
		id := gate.Digest(gate.IDDigits, string(raise.File), even(raise.Evidence), strings.ToLower(raise.Title), strconv.Itoa(n))
		if r.ledger.knows(id) {
			continue
		}
		d, err := r.Notes.Dossier(id)
		same := func(other gate.Raise) bool {
			return other.File == raise.File && strings.EqualFold(other.Title, raise.Title)
		}
		if err != nil || len(d.Raises) == 0 || slices.ContainsFunc(d.Raises, same) {
			return id, d, err
		}
	}
}

// anchors ties a finding to its file if the branch changes that, and to the files shown if the scope does not.
func (r *run) anchors(g ground, shown []*item) (anchors []gate.Anchor, err error) {
	changed := g.file.Old != g.file.New || g.file.From != ""
	if changed {
		a := r.Judge.WorkAnchor(g.file, g.start, g.end)
		a.End = g.until
		anchors = append(anchors, a)
	}
	if _, inScope := r.Question.Change.File(g.file.Path); changed && inScope {
		return anchors, nil
	}
	for _, it := range shown {
		f, err := r.fileStep(it.step.Path)
		if err != nil {
			return nil, err
		}
		a := r.Judge.WorkAnchor(f, 0, 0)
		a.Attached = true
		anchors = append(anchors, a)
	}
	return anchors, nil
}

// earlier returns the writes for what a seat says of the open findings that it was asked about.
func (r *run) earlier(a answer) (writes []func(*notes.Batch)) {
	var fresh []gate.Step
	for _, it := range a.items {
		if it.unseen {
			fresh = append(fresh, it.step)
		}
	}
	for _, f := range a.asked {
		var edits []gate.Witness
		said := a.On(f.ID)
		if said.Status == gate.Fixed {
			edits = r.Judge.Witnesses(f, r.sighting, fresh)
		}
		if len(edits) > 0 {
			fix := gate.Fix{
				Finding: f.ID, Edits: edits, Reason: r.prose(said.Reason, maxBody),
				Source: gate.Source{Model: a.seat.Model, Role: a.seat.Role}, Tree: r.Tree, Run: r.board.Run(), Self: a.self,
			}
			writes = append(writes, func(b *notes.Batch) { b.Fix(fix) })
		} else if said.Status == gate.Open || f.Blocking && !a.self {
			anchor, _ := r.Judge.Carry(f)
			anchor.Open, anchor.Asked, anchor.Sighting = said.Status == gate.Open, said.Status != gate.Open, r.sighting
			writes = append(writes, func(b *notes.Batch) { b.Anchor(anchor, f.Severe) })
		}
	}
	return writes
}
