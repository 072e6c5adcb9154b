package notes

import (
	"cmp"
	"slices"

	"gitreview/gate"
)

// Copy adds some of the records that another store has under a key, with their seals. What leads a search to them
// is made anew, so that it tells of nothing else.
func (b *Batch) Copy(from *Store, k Key, records []Record) {
	present, err := b.read(k)
	b.err = cmp.Or(b.err, err)
	for _, r := range records {
		if !holds(present, r) {
			b.index(from, r)
			b.put(r, k)
		}
	}
	b.copySeals(from, k, records)
}

func (b *Batch) index(from *Store, r Record) {
	severe := func(path gate.Path) bool {
		_, severe, err := from.Flagged(path)
		b.err = cmp.Or(b.err, err)
		return severe
	}
	if c, ok := As[gate.Credit](r, "credit"); ok {
		b.link(c, "")
	} else if a, ok := As[gate.Anchor](r, "anchor"); ok {
		b.file(a, severe(a.Path))
	} else if f, ok := As[gate.Raise](r, "finding"); ok && f.Model == gate.BuiltIn {
		b.Flag(f.File, f.Severe())
	} else if bypass, ok := As[Bypass](r, "bypass"); ok {
		b.append(r, bypassesKey(bypass.Branch))
	}
}

// CopyIteration adds an iteration to its task, and to its diff unless the manifest is "".
func (b *Batch) CopyIteration(from *Store, r Record, manifest Key) {
	it, _ := As[Iteration](r, "iteration")
	round := roundKey(it.Task, it.Diff)
	has, hasErr := b.HasIteration(r)
	signed, signedErr := from.read(round)
	if b.err = cmp.Or(b.err, hasErr, signedErr); !has {
		b.list("task", taskName{it.Task}, tasksKey())
		b.append(r, taskKey(it.Task))
	}
	if manifest != "" {
		b.Copy(from, manifest, []Record{r})
	}
	if manifest == "" || holds(signed, r) {
		b.Copy(from, round, []Record{r})
	}
}

// HasIteration says whether an iteration's record is here, with its manifest or without.
func (s *Store) HasIteration(r Record) (bool, error) {
	it, _ := As[Iteration](r, "iteration")
	inRound, roundErr := s.read(roundKey(it.Task, it.Diff))
	inDiff, diffErr := s.Note(it.Diff)
	return holds(inRound, r) || holds(inDiff, r), cmp.Or(roundErr, diffErr)
}

func (b *Batch) copySeals(from *Store, k Key, records []Record) {
	note, err := from.read(k)
	b.err = cmp.Or(b.err, err)
	for _, pointer := range note {
		p, ok := As[sealed](pointer, "sealed")
		if !ok {
			continue
		}
		v, verifyErr := from.verify(p.Seal)
		seals, readErr := from.read(sealKey(p.Seal))
		if b.err = cmp.Or(b.err, verifyErr, readErr); !slices.ContainsFunc(records, func(r Record) bool { return v.covers(entry(k, r)) }) {
			continue
		}
		b.put(pointer, k)
		for _, r := range seals {
			if r.ID == p.Seal {
				b.put(r, sealKey(p.Seal))
			}
		}
	}
}
