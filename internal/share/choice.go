package share

import (
	"cmp"
	"maps"
	"slices"

	"gitreview/gate"
	"gitreview/internal/git"
	"gitreview/notes"
)

// choice decides which local records are about the remote's commits.
type choice struct {
	*Exchange
	history
	local, there *notes.Store
	tips         map[string]string // by ref
	judge        *gate.Judge
	err          error

	taken map[string]bool
	notes []*note

	movedFrom  map[gate.Path][]gate.Path
	shared     map[gate.Step]bool
	leads      map[node][]node // from each content on a shared way, to the published ones that came of it
	runs       map[string]bool // that earned a shared credit
	needed     map[string]bool // records that a shared credit names, and the raises that were chosen
	iterations []iteration
	sizes      map[gate.State]int64
}

// contents gives the judge blobs, which is all that it needs here.
type contents struct {
	gate.Facts
	repo *git.Repo
}

func (c contents) Read(id string, limit int64) (string, int64, error) {
	o, err := c.repo.ReadAtMost(id, limit)
	return o.Data, o.Size, err
}

func (c contents) Has(id string) bool { return c.repo.Has(id) }

func (x *Exchange) newChoice(local, there *notes.Store, sending map[string]string) *choice {
	c := &choice{
		Exchange: x, local: local, there: there, tips: x.Tips(), judge: gate.NewJudge(gate.Policy{}, contents{repo: x.Repo}, nil),
		history: history{map[gate.Path][]gate.Step{}, map[node][]node{}},
		taken:   map[string]bool{}, movedFrom: map[gate.Path][]gate.Path{}, shared: map[gate.Step]bool{},
		leads: map[node][]node{}, runs: map[string]bool{}, needed: map[string]bool{}, sizes: map[gate.State]int64{},
	}
	maps.Copy(c.tips, sending)
	for ref, id := range x.listing.Pulls { // a fork's commits are on none of the remote's branches
		if x.Repo.Has(id) {
			c.tips[ref] = id
		}
	}
	return c
}

func (c *choice) keep(err error) { c.err = cmp.Or(c.err, err) }

func (c *choice) each(kind string, do func(*note)) {
	for _, n := range c.notes {
		if n.kind == kind {
			do(n)
		}
	}
}

// choose goes from credits to findings to iterations, since each depends on what was chosen of those before.
func (c *choice) choose() error {
	c.chooseSteps()
	c.each("waiver", c.chooseWaivers)
	c.each("finding", c.chooseFinding)
	c.each("diff", c.chooseDiff)
	c.chooseEarlier()
	c.chooseTickets()
	files, findings := []gate.Path{}, []string{}
	for _, n := range c.notes {
		if len(n.chosen) == 0 {
			continue
		}
		if i := slices.IndexFunc(n.Records, damaged); i >= 0 { // it may have been a finding
			return n.Records[i].Err
		}
		for _, r := range n.lacking {
			if !known(r.Kind) { // from a later version, which may count on its being there
				n.chosen = append(n.chosen, r)
			}
		}
		news := without(n.chosen, without(n.Records, n.lacking))
		for _, r := range news {
			if a, _ := notes.As[about](r, r.Kind); a.Path != "" {
				files = append(files, a.Path)
			}
		}
		if _, id := n.Key.Kind(); n.kind == "finding" && len(news) > 0 {
			findings = append(findings, id)
		}
	}
	slices.Sort(files)
	slices.Sort(findings)
	c.Result.About, c.Result.Findings = slices.Compact(files), findings
	return cmp.Or(c.err, c.judge.Err())
}

func known(kind string) bool {
	return slices.Contains([]string{"credit", "part", "waiver", "finding", "anchor", "fixed", "validation", "decision", "iteration", "attempt", "stamp", "bypass", "sealed", "vote", "ticket"}, kind)
}

// pick chooses the records of one kind that pass a test.
func pick[T any](n *note, kind string, test func(T, notes.Record) bool) {
	for _, r := range n.Records {
		if value, ok := notes.As[T](r, kind); ok && test(value, r) {
			n.chosen = append(n.chosen, r)
		}
	}
}

func (c *choice) copy(b *notes.Batch) error {
	slices.SortStableFunc(c.iterations, func(a, b iteration) int { return cmp.Or(a.N-b.N, cmp.Compare(a.Time, b.Time)) })
	for _, it := range c.iterations {
		b.CopyIteration(c.local, it.record, it.manifest)
	}
	for _, n := range c.notes {
		if len(n.chosen) > 0 {
			b.Copy(c.local, n.Key, n.chosen)
		}
	}
	return nil
}
