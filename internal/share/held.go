package share

import (
	"cmp"
	"maps"
	"slices"

	"gitreview/gate"
	"gitreview/notes"
)

// note is a local note that holds records which the remote lacks.
type note struct {
	id, kind string
	notes.Note
	lacking []notes.Record
	chosen  []notes.Record
}

// read returns a local note if the remote lacks some of it. Lists and flags are left out: they only lead to the others.
func (c *choice) read(id string) (*note, error) {
	key := c.key(id)
	kind, _ := key.Kind()
	if !slices.Contains([]string{"step", "waiver", "finding", "diff", "tickets"}, kind) {
		return nil, nil
	}
	records, ourErr := c.local.Note(id)
	known, theirErr := c.there.Note(id)
	if lacking := without(records, known); len(lacking) > 0 {
		return &note{id: id, kind: kind, Note: notes.Note{Key: key, Records: records}, lacking: lacking}, cmp.Or(ourErr, theirErr)
	}
	return nil, cmp.Or(ourErr, theirErr)
}

// about is the fields by which records of any kind name files, and the commit that they were written on.
type about struct {
	Path, File gate.Path
	Base       string
	Edits      []struct{ Path gate.Path }
}

// concerns returns the paths that a note is about, and the commits that its unshared records were written on.
func (n *note) concerns() (paths []gate.Path, bases []string) {
	for _, f := range n.Key.Files() {
		paths = append(paths, f.Path)
	}
	for _, r := range n.Records {
		a, _ := notes.As[about](r, r.Kind)
		paths = append(paths, cmp.Or(a.Path, a.File))
		for _, edit := range a.Edits {
			paths = append(paths, edit.Path)
		}
	}
	for _, r := range n.lacking {
		if a, _ := notes.As[about](r, r.Kind); a.Base != "" && gate.IsHex(a.Base) {
			bases = append(bases, a.Base)
		}
	}
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(p gate.Path) bool { return p == "" }), bases
}

// published returns what copies the records about the remote's commits. It looks at the notes that are new since the
// last sync, and at those held back on a path that a new commit touches.
func (x *Exchange) published(local string, there *notes.Store, sending map[string]string, next *memo) (func(*notes.Batch) error, error) {
	c := x.newChoice(notes.At(x.Repo, local, ""), there, sending)
	fresh, err := x.changedIDs(cmp.Or(next.Examined, x.theirs), local)
	if err := cmp.Or(err, c.take(fresh)); err != nil {
		return nil, err
	}
	var paths []gate.Path
	var bases []string
	for _, n := range c.notes {
		p, b := n.concerns()
		paths, bases = append(paths, p...), append(bases, b...)
	}
	if len(c.notes) > 0 { // some records name no commit: a built-in check's, and those of a run that was killed
		head, _ := x.Head()
		base, _ := x.DefaultBase(head)
		from, _ := x.OrEmpty(cmp.Or(base.Fork, head))
		bases = append(bases, from)
	}
	tips := slices.Compact(slices.Sorted(maps.Values(c.tips)))
	if len(c.notes)+len(next.Held) > 0 {
		touched, err := x.readHistory(&c.history, tips, next.Tips, bases, next.Held)
		if err != nil {
			return nil, err
		}
		var ids []string
		for _, path := range slices.Compact(slices.Sorted(slices.Values(append(paths, touched...)))) {
			if c.steps[path] != nil {
				ids = append(ids, next.Held[path]...)
			}
		}
		if err := c.take(ids); err != nil {
			return nil, err
		}
	}
	if err := c.choose(); err != nil {
		return nil, err
	}
	next.Examined, next.Tips, next.Held = local, tips, c.stillHeld(next.Held)
	return c.copy, nil
}

// take adds notes to those that are being decided on.
func (c *choice) take(ids []string) error {
	for _, id := range ids {
		if c.taken[id] {
			continue
		}
		c.taken[id] = true
		n, err := c.read(id)
		if err != nil {
			return err
		}
		if n != nil {
			c.notes = append(c.notes, n)
		}
	}
	return nil
}

func (c *choice) stillHeld(before map[gate.Path][]string) map[gate.Path][]string {
	held := map[gate.Path][]string{}
	for path, ids := range before {
		if ids = slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return c.taken[id] }); len(ids) > 0 {
			held[path] = ids
		}
	}
	for _, n := range c.notes {
		if slices.ContainsFunc(without(n.lacking, n.chosen), func(r notes.Record) bool { return r.Kind != "sealed" }) {
			paths, _ := n.concerns()
			for _, path := range paths {
				held[path] = append(held[path], n.id)
			}
		}
	}
	return held
}
