package share

import (
	"maps"
	"slices"

	"gitreview/gate"
	"gitreview/internal/git"
	"gitreview/internal/subject"
	"gitreview/notes"
)

// open says whether a content may be spoken of: the remote has it, or a shared credit is for it.
func (c *choice) open(n node) bool {
	from := func(s gate.Step) bool { return s.Old == n.state }
	return len(c.leads[n]) > 0 || c.before[n] != nil || n.state != gate.Absent && slices.ContainsFunc(c.steps[n.path], from)
}

// chooseFinding shares a finding that was raised on open content or on a line of it, and each decision on it. Of its
// sightings and fixes, those in other content stay home.
func (c *choice) chooseFinding(n *note) {
	_, id := n.Key.Kind()
	d, _ := notes.DossierOf(id, n.Records)
	if len(d.Raises) == 0 {
		return
	}
	f := gate.Summarize(d)
	n.chosen = without(n.Records, n.lacking)
	told := func(r notes.Record) bool {
		return slices.ContainsFunc(n.chosen, func(other notes.Record) bool { return other.Line == r.Line })
	}
	anchors := func(foreign bool) {
		pick(n, "anchor", func(a gate.Anchor, r notes.Record) bool {
			adds := func(s gate.Step) bool { return c.judge.Adds(s, a) }
			return a.Foreign == foreign && !told(r) && (c.open(node{a.Path, a.State}) || f.Severe && slices.ContainsFunc(c.steps[a.Path], adds))
		})
	}
	if anchors(false); len(n.chosen) == 0 && !c.fires(f) {
		return
	}
	anchors(true) // these go with a finding, and never release one
	shared, _ := notes.DossierOf(id, n.chosen)
	pick(n, "decision", func(gate.Decision, notes.Record) bool { return true })
	pick(n, "vote", func(notes.Vote, notes.Record) bool { return true })
	pick(n, "ticket", func(notes.Ticket, notes.Record) bool { return true })
	pick(n, "fixed", func(fix gate.Fix, _ notes.Record) bool {
		contests := func(a gate.Anchor) bool { return a.Open && a.Tree == fix.Tree }
		if slices.ContainsFunc(d.Anchors, contests) && !slices.ContainsFunc(shared.Anchors, contests) {
			return false
		}
		return !slices.ContainsFunc(fix.Edits, func(w gate.Witness) bool { return !c.kept(w, d, shared.Anchors) })
	})
	c.chooseRaises(n, id, f, shared.Anchors)
}

// chooseRaises leaves out the runs that saw only private content. If the finding would stand otherwise without them,
// it takes those that quote a line which is shared; and any, only so as not to be left with none.
func (c *choice) chooseRaises(n *note, id string, whole gate.Finding, anchors []gate.Anchor) {
	runs, before := map[string]bool{}, len(n.chosen)
	take := func(test func(gate.Raise, notes.Record) bool) (d gate.Dossier) {
		n.chosen = n.chosen[:before]
		for _, r := range n.Records {
			if raise, ok := notes.As[gate.Raise](r, "finding"); ok && test(raise, r) {
				runs[raise.Run] = true
			}
		}
		pick(n, "finding", func(r gate.Raise, _ notes.Record) bool { return runs[r.Run] })
		pick(n, "validation", func(v gate.Validation, _ notes.Record) bool { return runs[v.Run] })
		d, _ = notes.DossierOf(id, n.chosen)
		return d
	}
	alike := func(f gate.Finding) bool {
		return f.State == whole.State && f.Severe == whole.Severe && f.Priority == whole.Priority
	}
	d := take(func(raise gate.Raise, r notes.Record) bool {
		return c.runs[raise.Run] || c.needed[r.ID] || len(without([]notes.Record{r}, n.chosen)) == 0
	})
	if len(d.Raises) == 0 || !alike(gate.Summarize(d)) {
		d = take(func(raise gate.Raise, _ notes.Record) bool {
			return slices.ContainsFunc(anchors, func(a gate.Anchor) bool { return a.QuotedIn(raise.Evidence) })
		})
	}
	if len(d.Raises) == 0 {
		d = take(func(gate.Raise, notes.Record) bool { return true })
	}
	if gate.Summarize(d).Unconfirmed && !whole.Severe { // a later run got the second opinion
		pick(n, "validation", func(gate.Validation, notes.Record) bool { return true })
	}
	for _, r := range n.chosen {
		c.needed[r.ID] = true
	}
}

// kept says whether the remote has the edit that a witness describes, in content that came of the flagged one.
func (c *choice) kept(w gate.Witness, d gate.Dossier, anchors []gate.Anchor) bool {
	if c.open(node{w.Path, w.New}) {
		return true
	}
	if !w.Own {
		// In another file, only the edit itself will do; that the flagged lines are not there means nothing.
		strict := gate.Dossier{Anchors: []gate.Anchor{{Open: true}}}
		return slices.ContainsFunc(c.ends(w.Path), func(n node) bool { return c.judge.Keeps(strict, w, n.state) })
	}
	after := map[node]bool{}
	for _, a := range anchors {
		flagged := append([]node{{a.Path, a.State}}, c.leads[node{a.Path, a.State}]...)
		for _, s := range c.steps[a.Path] {
			if c.judge.Adds(s, a) {
				flagged = append(flagged, end(s))
			}
		}
		for _, to := range c.ends(a.Path) {
			starts := c.starts(to, nil)
			after[to] = after[to] || slices.ContainsFunc(flagged, func(n node) bool { return starts[n] })
		}
		for _, n := range flagged[1:] {
			after[n] = true
		}
	}
	return slices.ContainsFunc(slices.Collect(maps.Keys(after)), func(n node) bool { return after[n] && c.judge.Keeps(d, w, n.state) })
}

// fires says whether a built-in check raises a finding in what the remote has.
func (c *choice) fires(f gate.Finding) bool {
	if !f.Automatic() {
		return false
	}
	steps := slices.Clone(c.steps[f.File])
	if trunk := c.Tip(c.Default()); trunk != "" {
		entry, err := c.Repo.Entry(trunk, string(f.File))
		c.keep(err)
		steps = append(steps, subject.Steps([]git.Change{{Path: string(f.File), New: entry}})...)
	}
	return slices.ContainsFunc(steps, func(s gate.Step) bool { return c.judge.Fires(s, f.ID) })
}
