package gate

import (
	"cmp"
	"maps"
	"slices"
)

// Gap returns the smallest step that a seat must be shown before a file's cover is enough for it.
func (j *Judge) Gap(q Question, f Step, enough Enough) Step {
	unit := j.Unit(q.Change, f)
	var starts []node // between equals, the last wins
	if whole, ok := j.onBranch(q, unit); ok {
		starts = j.seen(whole, unit, enough)
	}
	starts = append(append(starts, unit.start()), j.seen(unit, unit, enough)...)
	ends := []node{unit.end()}
	if q.Ship {
		ends = append(ends, j.seenFrom(unit, enough)...)
	}
	best := unit
	if len(starts) == 1 && len(ends) == 1 {
		return best
	}
	least := j.distance(unit.Old, unit.New)
	for _, start := range starts {
		for _, end := range ends {
			if d := j.distance(start.state, end.state); d <= least && start != end {
				best, least = between(start, end), d
			}
		}
	}
	return best
}

// seenFrom returns committed contents of a file from which the rest of the way is covered: what follows an unseen
// stretch may have been seen already.
func (j *Judge) seenFrom(unit Step, enough Enough) (nodes []node) {
	candidates, steps := j.recent(unit), j.steps(unit)
	older := max(0, len(steps)-recentUses)
	first := older
	for first > after(steps, unit.start()) && enough(j.cover(steps[first], enough)) && enough(j.cover(steps[first-1], enough)) {
		first--
	}
	if first < older {
		candidates = append(candidates, steps[first].start())
	}
	for _, n := range candidates {
		if n.path == unit.Path && n != unit.start() && j.shown(n) && enough(j.cover(between(n, unit.end()), enough)) {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// seen returns the contents of a file to which the way from a step's start is covered, and that a diff can start from.
func (j *Judge) seen(from, unit Step, enough Enough) (nodes []node) {
	for _, short := range []bool{true, false} {
		covers := j.reach(walk{Step: from, short: short})
		for _, n := range slices.SortedFunc(maps.Keys(covers), compareNodes) {
			if (n.path == unit.Path || n.path == unit.From) && n != unit.end() && enough(covers[n]) && j.shown(n) {
				nodes = append(nodes, n)
			}
		}
		if len(nodes) > 0 {
			break
		}
	}
	return nodes
}

func (j *Judge) shown(n node) bool { return n.state != Absent && j.here(n.state) && j.plain(n.state) }

func compareNodes(a, b node) int {
	return cmp.Or(cmp.Compare(a.path, b.path), cmp.Compare(a.state, b.state))
}

// onBranch returns a file's step from where the branch began, for a question that may be answered from there.
func (j *Judge) onBranch(q Question, f Step) (Step, bool) {
	if q.Ship {
		return Step{}, false
	}
	b := j.branch().Change
	whole, ok := b.File(f.Path)
	if !ok {
		return Step{}, false
	}
	return j.Unit(b, whole), true
}

// spans is Spans, whoever earned the credits.
func (j *Judge) spans(q Question, f Step) (spans []Credit) {
	unit := j.Unit(q.Change, f)
	if unit.Path != f.Path {
		return nil
	}
	covers := map[node]Cover{}
	origins := []node{unit.start()}
	if whole, ok := j.onBranch(q, unit); ok && whole.Path == unit.Path {
		origins = append(origins, whole.start())
		// A file that the branch made and then moved is, to the base, simply new.
		for _, h := range j.history(unit.OldPath()) {
			if unit.From != "" && whole.Old == Absent && h.Old == Absent {
				covers[whole.start()] = j.cover(between(h.start(), unit.end()), nil)
			}
		}
	}
	starts := append(j.recent(unit), origins...)
	slices.SortFunc(starts, compareNodes)
	for _, start := range slices.Compact(starts) {
		s := between(start, unit.end())
		if c := covers[start].or(j.cover(s, nil)); c.beyond(j.edge(s)) {
			spans = append(spans, Credit{Step: s, Fingerprint: j.Fingerprint(s), Cover: c, Span: true, Work: j.branch().Work, Unlinked: !slices.Contains(origins, start)})
		}
	}
	return spans
}

// Retrace notes which reviewed content a file's present one grew out of, so that the findings there apply to it.
func (j *Judge) Retrace(q Question, f Step) {
	unit := j.Unit(q.Change, f)
	if unit.From != "" {
		j.passed[unit.Path] = append(j.passed[unit.Path], unit.Old)
	}
	if len(j.edge(unit).Seats) > 0 { // its findings were carried to it when it was reviewed
		return
	}
	var nearest State
	least := -1
	for _, n := range j.seen(unit, unit, func(Cover) bool { return true }) {
		// The way through n is shorter than going back and starting again only if some of n's edits were kept.
		d := j.distance(n.state, unit.New)
		if (least < 0 || d < least) && d < j.distance(unit.Old, n.state)+j.distance(unit.Old, unit.New) {
			nearest, least = n.state, d
		}
	}
	if least >= 0 {
		j.passed[unit.Path] = append(j.passed[unit.Path], nearest)
	}
}
