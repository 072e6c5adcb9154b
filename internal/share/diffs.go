package share

import (
	"maps"
	"slices"

	"gitreview/gate"
	"gitreview/notes"
)

// iteration is one that is to be shared.
type iteration struct {
	notes.Iteration
	record   notes.Record
	manifest notes.Key // "" if it names a path that is private
}

// chooseDiff shares the iterations of a change that the remote has, and of the rounds that led to one. If only some
// files of a round were pushed, its task learns of it, and its manifest stays home.
func (c *choice) chooseDiff(n *note) {
	files := n.Key.Files()
	whole := len(files) > 0 && !slices.ContainsFunc(files, func(f gate.Step) bool { return !c.has(f) })
	named := whole || !slices.ContainsFunc(files, func(f gate.Step) bool { return c.steps[f.Path] == nil })
	counts := func(it notes.Iteration) bool {
		earned := slices.ContainsFunc(it.Runs, func(run string) bool { return c.runs[run] })
		return whole || earned && (named || !c.private(it.Branch))
	}
	pick(n, "iteration", func(it notes.Iteration, r notes.Record) bool {
		if !counts(it) {
			return false
		}
		shared := iteration{Iteration: it, record: r}
		if named {
			shared.manifest = n.Key
		}
		c.iterations = append(c.iterations, shared)
		return named
	})
	if named {
		pick(n, "attempt", func(it notes.Iteration, _ notes.Record) bool { return counts(it) })
	}
	if whole || len(n.chosen) > 0 {
		pick(n, "finding", func(_ gate.Raise, r notes.Record) bool { return c.needed[r.ID] })
		pick(n, "stamp", func(notes.Stamp, notes.Record) bool { return true })
		pick(n, "bypass", func(notes.Bypass, notes.Record) bool { return whole })
	}
}

// chooseEarlier counts the rounds that a shared one replaced: those before it under the same task, on the same commit.
// Their content may be private, so the manifest stays home.
func (c *choice) chooseEarlier() {
	latest := map[[3]string]int{}
	round := func(it notes.Iteration) [3]string { return [3]string{it.Task, it.Branch, it.Base} }
	for _, it := range c.iterations {
		latest[round(it.Iteration)] = max(latest[round(it.Iteration)], it.N)
	}
	c.each("diff", func(n *note) {
		for _, r := range without(n.lacking, n.chosen) {
			if it, ok := notes.As[notes.Iteration](r, "iteration"); ok && it.N < latest[round(it)] {
				c.iterations = append(c.iterations, iteration{Iteration: it, record: r})
			}
		}
	})
}

// has says whether the remote has a step: in its commits, or by a credit.
func (c *choice) has(s gate.Step) bool {
	if c.shared[s] || c.starts(end(s), nil)[start(s)] {
		return true
	}
	credits, _ := c.there.Credits(s)
	return len(credits) > 0
}

// private says whether a local branch is one that the remote has neither by name nor by its commit.
func (c *choice) private(branch string) bool {
	ref := "refs/heads/" + branch
	if branch == "" || c.tips[ref] != "" {
		return false
	}
	tip, err := c.Repo.Lookup(ref)
	c.keep(err)
	return tip != "" && !slices.Contains(slices.Collect(maps.Values(c.tips)), tip)
}
