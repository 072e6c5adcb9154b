package gate

import "slices"

// Bounds that keep a look-up's cost independent of history. Past them a file is uncovered, never wrongly covered.
const (
	maxVisits  = 512 // contents that one walk goes through
	recentUses = 8   // a file's latest commits that spans start from
	manyLinks  = 32  // from so many on, Links may have left out older ones
)

// edge is what a step has earned under its own blob ids.
func (j *Judge) edge(s Step) Cover {
	c, ok := j.edges[s]
	if !ok {
		c = j.credited(s, func(Credit) bool { return true })
		j.edges[s] = c
	}
	return c
}

func (j *Judge) credited(s Step, counts func(Credit) bool) (c Cover) {
	credits, err := j.records.Credits(s)
	j.keepDoubt(err)
	for _, credit := range credits {
		if credit.Step == s && j.trusts(credit.Self) && counts(credit) {
			c = c.or(credit.under(j.lenses()))
		}
	}
	return c
}

// twinsOf returns the steps that make the same edit on another base.
func (j *Judge) twinsOf(s Step) (steps []Step) {
	fp := j.Fingerprint(s)
	if fp == "" {
		return nil
	}
	links, err := j.records.Twins(fp)
	j.keepDoubt(err)
	for _, l := range links {
		if l.Old.ID() != s.Old.ID() && !slices.Contains(steps, l.Step) {
			steps = append(steps, l.Step)
		}
	}
	return steps
}

// twin is what a step's twins have earned.
func (j *Judge) twin(s Step) Cover {
	c, ok := j.twins[s]
	if !ok {
		for _, t := range j.twinsOf(s) {
			c = c.or(j.credited(t, func(credit Credit) bool { return credit.Fingerprint == j.Fingerprint(s) }))
		}
		j.twins[s] = c
	}
	return c
}

// cover returns who has seen a step, trying the cheap ways first and stopping when it is enough.
func (j *Judge) cover(s Step, enough func(Cover) bool) Cover {
	c := j.edge(s)
	if !enough(c) {
		c = c.or(j.twin(s))
	}
	if !enough(c) {
		c = c.or(j.reach(s)[s.end()])
	}
	return c
}

// reach walks forward from a step's old content, and returns who has seen the way to each content that it finds.
// Links lead on by blob id. Between contents that the branch's commits hold, fingerprints do too.
func (j *Judge) reach(s Step) map[node]Cover {
	if covers, ok := j.reached[s]; ok {
		return covers
	}
	start, covers, need := s.start(), map[node]Cover{}, j.Policy.Need(s.Path)
	ahead, later := j.committed(s)
	met := func(c Cover) bool { return len(c.Seats) > 0 && need.MetBy(c) }
	queue := []node{start}
	try := func(here, next node, c Cover) {
		if here != start {
			c = covers[here].Then(c)
		}
		if next != start && c.beyond(covers[next]) {
			if covers[next] = covers[next].or(c); !slices.Contains(queue, next) {
				queue = append(queue, next)
			}
		}
	}
	compare := func(here, next node) {
		if step := between(here, next); next != here {
			// A review leaves a span wherever a twin adds to a step, so one that is enough as it is needs no diff.
			c := j.edge(step)
			if !met(c) {
				c = c.or(j.twin(step))
			}
			try(here, next, c)
		}
	}
	for visits := 0; len(queue) > 0 && visits < maxVisits; visits++ {
		here := queue[0]
		queue = queue[1:]
		for _, next := range ahead[here] {
			compare(here, next)
		}
		links := j.links(here)
		for _, l := range links {
			try(here, l.end(), j.edge(between(here, l.end())))
		}
		if len(links) >= manyLinks && here != s.end() {
			try(here, s.end(), j.edge(between(here, s.end())))
		}
		// Where the commits one by one lead no further, several of them may have been reviewed together.
		for ; len(queue) == 0 && len(later) > 0; later = later[1:] {
			if !met(covers[later[0]]) {
				compare(start, later[0])
			}
		}
	}
	j.reached[s] = covers
	return covers
}

func (j *Judge) links(from node) []Link {
	links, ok := j.linked[from]
	if !ok {
		var err error
		links, err = j.records.Links(from.path, from.state)
		j.keepDoubt(err)
		for _, l := range links {
			j.linkedOn[l.end()] = union(j.linkedOn[l.end()], []string{l.Branch})
		}
		j.linked[from] = links
	}
	return links
}

// committed returns, for each content that is sure to be at hand, the others worth comparing it with; and the
// contents that were committed after the step's old one.
func (j *Judge) committed(s Step) (ahead map[node][]node, later []node) {
	ahead = map[node][]node{s.start(): {s.end()}}
	steps := j.steps(s)
	first := max(0, slices.IndexFunc(steps, func(h Step) bool { return h.start() == s.start() }))
	if n := len(steps); n > 0 && steps[n-1].end() == s.start() && steps[first].start() != s.start() {
		first = n
	}
	for i, h := range steps {
		if ahead[h.start()] = append(ahead[h.start()], h.end()); i >= len(steps)-recentUses {
			ahead[h.start()] = append(ahead[h.start()], s.end())
			ahead[h.end()] = append(ahead[h.end()], s.end())
		}
		if i >= first {
			later = append(later, h.end())
		}
	}
	return ahead, later
}

// steps returns what the branch's commits did to a file, under its old name too.
func (j *Judge) steps(s Step) []Step {
	if s.From != "" {
		return slices.Concat(j.history(s.From), j.history(s.Path))
	}
	return j.history(s.Path)
}

// recent returns the contents that a file's latest commits started from.
func (j *Judge) recent(s Step) (nodes []node) {
	steps := j.steps(s)
	for _, h := range steps[max(0, len(steps)-recentUses):] {
		if h.start() != s.end() && (h.Path == s.Path || h.Old != Absent) {
			nodes = append(nodes, h.start())
		}
	}
	return nodes
}

// Unit returns a file's step, or the rename that it is half of.
func (j *Judge) Unit(c *Change, f Step) Step {
	if f.Old != Absent && f.New != Absent {
		return f
	}
	if c.renames == nil {
		j.findRenames(c)
	}
	if r, ok := c.renames[f.Path]; ok {
		return r
	}
	return f
}

// findRenames pairs deletions with additions: as they were reviewed, however much changed since, else as git would.
func (j *Judge) findRenames(c *Change) {
	c.renames = map[Path]Step{}
	var added, deleted []Step
	for _, f := range c.Files {
		if f.Old == Absent {
			added = append(added, f)
		} else if f.New == Absent {
			deleted = append(deleted, f)
		}
	}
	if len(added) == 0 || len(deleted) == 0 {
		return
	}
	pair := func(from, to Path) {
		d, _ := c.File(from)
		a, _ := c.File(to)
		free := c.renames[from] == Step{} && c.renames[to] == Step{}
		if free && d.Old != Absent && d.New == Absent && a.Old == Absent && a.New != Absent && j.Skip(d) == "" && j.Skip(a) == "" {
			r := between(d.start(), a.end())
			c.renames[from], c.renames[to] = r, r
		}
	}
	for _, d := range deleted {
		var targets []Path
		for n := range j.reach(d) {
			targets = append(targets, n.path)
		}
		slices.Sort(targets)
		for _, to := range targets {
			pair(d.Path, to)
		}
	}
	likely, err := j.facts.Renames(c.Base)
	j.keep(err)
	for _, r := range likely {
		pair(r.From, r.Path)
	}
}

// fileCover returns who has seen one file of a change, by itself or as half of a rename.
func (j *Judge) fileCover(c *Change, f Step, enough func(Cover) bool) Cover {
	cover := j.edge(f)
	if enough(cover) {
		return cover
	}
	if unit := j.Unit(c, f); unit != f {
		if cover = cover.or(j.cover(unit, enough)); enough(cover) {
			return cover
		}
	}
	return cover.or(j.cover(f, enough))
}
