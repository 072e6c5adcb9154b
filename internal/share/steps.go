package share

import (
	"maps"
	"slices"

	"gitreview/gate"
	"gitreview/notes"
)

// edge is what a credit and a waiver have in common.
type edge struct {
	gate.Step
	Fingerprint string    `json:"fp"`
	Work        gate.Work `json:"work"`
}

// graph is the steps that have unshared credits or waivers.
type graph struct {
	in, out map[node][]gate.Step
	twins   map[gate.Path][]edge // those with a fingerprint
	work    map[node]gate.Work   // in which each content was reviewed
}

// chooseSteps shares the credits on a way between two of the remote's contents: by blob ids, through rounds of the
// same work that were never committed too, or by fingerprint, where the commits were rebased.
func (c *choice) chooseSteps() {
	g := graph{map[node][]gate.Step{}, map[node][]gate.Step{}, map[gate.Path][]edge{}, map[node]gate.Work{}}
	paths := map[gate.Path]bool{}
	for _, n := range c.notes {
		for _, r := range n.Records {
			credit, ok := notes.As[edge](r, r.Kind)
			s := credit.Step
			if !ok || r.Kind != "credit" && r.Kind != "waiver" || c.steps[s.Path] == nil || c.steps[s.OldPath()] == nil {
				continue
			}
			g.work[end(s)] = append(g.work[end(s)], credit.Work...)
			if paths[s.Path] = true; slices.Contains(g.in[end(s)], s) {
				continue
			}
			g.in[end(s)], g.out[start(s)] = append(g.in[end(s)], s), append(g.out[start(s)], s)
			if credit.Fingerprint != "" {
				g.twins[s.Path] = append(g.twins[s.Path], credit)
			}
			if s.From != "" {
				c.movedFrom[s.Path] = append(c.movedFrom[s.Path], s.From)
			}
		}
	}
	for path := range paths {
		for _, to := range c.ends(path) {
			starts := c.starts(to, c.movedFrom)
			c.shareWays(g, starts, to, to)
			c.shareTwins(g, starts, to, to)
		}
	}
	c.each("step", func(n *note) {
		pick(n, "credit", func(credit gate.Credit, _ notes.Record) bool {
			if !c.shared[credit.Step] {
				return false
			}
			c.runs[credit.Run] = credit.Run != ""
			for _, ids := range credit.Blockers {
				for _, id := range ids {
					c.needed[id] = true
				}
			}
			return true
		})
		if len(n.chosen) > 0 {
			pick(n, "part", func(p notes.Part, _ notes.Record) bool { c.runs[p.Run] = true; return true })
		}
	})
}

// twinsOf returns the credited steps that make the same edit as the remote's commits do between two contents.
func (c *choice) twinsOf(g graph, from, to node) (twins []gate.Step) {
	published := gate.Step{Path: to.path, Old: from.state, New: to.state}
	if from.path != to.path {
		published.From = from.path
	}
	if from.state == gate.Absent || to.state == gate.Absent {
		return nil
	}
	for _, credit := range g.twins[to.path] {
		// The same edit changes the size by as much, which is far cheaper to tell.
		growth, known := c.growth(credit.Step)
		want, alsoKnown := c.growth(published)
		if credit.Old.ID() != published.Old.ID() && (growth == want || !known || !alsoKnown) && credit.Fingerprint == c.judge.Fingerprint(published) {
			twins = append(twins, credit.Step)
		}
	}
	return twins
}

func (c *choice) growth(s gate.Step) (bytes int64, known bool) {
	before, after := c.size(s.Old), c.size(s.New)
	return after - before, before >= 0 && after >= 0
}

// shareWays shares the steps that lead from any of some contents to one, which is, or stands for, a published one.
func (c *choice) shareWays(g graph, starts map[node]bool, to, published node) {
	if len(g.in[to]) == 0 {
		return
	}
	// What was built on the end is later work, even if it came back there.
	later := reach([]node{to}, func(n node) (next []node) {
		for _, s := range g.out[n] {
			if !starts[end(s)] {
				next = append(next, end(s))
			}
		}
		return next
	})
	// A review may start from what other work had made of the file. Its span then stands for that way.
	work := slices.Concat(g.work[to], g.work[published])
	foreign := func(n node) bool {
		return len(work) > 0 && len(g.work[n]) > 0 && !work.Same(g.work[n]) && !starts[n] && c.before[n] == nil
	}
	behind := reach([]node{to}, func(n node) (next []node) {
		for _, s := range g.in[n] {
			if !starts[n] && !later[start(s)] && !foreign(start(s)) {
				next = append(next, start(s))
			}
		}
		return next
	})
	if !slices.ContainsFunc(slices.Collect(maps.Keys(behind)), func(n node) bool { return starts[n] }) {
		return
	}
	for n := range behind {
		if starts[n] {
			continue
		}
		first := !slices.Contains(c.leads[n], published)
		if first {
			c.leads[n] = append(c.leads[n], published)
		}
		for _, s := range g.in[n] {
			if behind[start(s)] && !later[start(s)] {
				c.share(s)
			}
		}
		// It may have come of a rebase, in a commit that has since been squashed.
		if first && n != to && c.size(n.state) >= 0 {
			c.shareTwins(g, starts, n, published)
		}
	}
}

func (c *choice) shareTwins(g graph, starts map[node]bool, to, published node) {
	for from := range starts {
		if to != published && c.size(from.state) < 0 { // content from before a rebase may have been pruned
			continue
		}
		for _, twin := range c.twinsOf(g, from, to) {
			c.shareWays(g, map[node]bool{start(twin): true}, end(twin), published)
		}
	}
}

func (c *choice) share(s gate.Step) {
	if c.shared[s] = true; s.From != "" { // a manifest lists the halves
		c.shared[gate.Step{Path: s.From, Old: s.Old}], c.shared[gate.Step{Path: s.Path, New: s.New}] = true, true
	}
}

func reach(queue []node, next func(node) []node) map[node]bool {
	found := map[node]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		if !found[queue[0]] {
			found[queue[0]], queue = true, append(queue, next(queue[0])...)
		}
	}
	return found
}

func (c *choice) chooseWaivers(n *note) {
	pick(n, "waiver", func(w gate.Waiver, _ notes.Record) bool { return c.shared[w.Step] })
}

// size returns the bytes of a content, or -1 if it is not on this machine.
func (c *choice) size(s gate.State) int64 {
	size, ok := c.sizes[s]
	if !ok {
		if size = -1; c.Repo.Has(s.ID()) {
			o, _ := c.Repo.Stat(s.ID())
			size = o.Size
		}
		c.sizes[s] = size
	}
	return size
}
