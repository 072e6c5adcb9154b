package gate

import "slices"

// Enough says when a search for who has seen something may stop. Nil asks for all that a short walk finds.
type Enough func(Cover) bool

func (e Enough) by(c Cover) bool { return e != nil && e(c) }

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
func (j *Judge) cover(s Step, enough Enough) Cover {
	c := j.edge(s)
	if !enough.by(c) {
		c = c.or(j.twin(s))
	}
	if !enough.by(c) {
		c = c.or(j.reach(walk{Step: s, short: true, toEnd: true})[s.end()])
	}
	// An older commit may have been reviewed again since the span over it. That can add to a cover, not make one.
	if enough != nil && len(c.Seats) > 0 && !enough(c) {
		c = c.or(j.reach(walk{Step: s, toEnd: true})[s.end()])
	}
	return c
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
		for n := range j.reach(walk{Step: d}) {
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
func (j *Judge) fileCover(c *Change, f Step, enough Enough) Cover {
	cover := j.edge(f)
	if enough.by(cover) {
		return cover
	}
	if unit := j.Unit(c, f); unit != f {
		if cover = cover.or(j.cover(unit, enough)); enough.by(cover) {
			return cover
		}
	}
	return cover.or(j.cover(f, enough))
}
