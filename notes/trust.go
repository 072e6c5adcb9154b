package notes

import (
	"cmp"
	"maps"
	"slices"

	"gitreview/gate"
)

// Trust says whether a key's signature counts, by its fingerprint. Nil means that no signature is required.
type Trust func(fingerprint string) bool

// View is the records that count under a policy. Where signatures are required, a record without one can tell
// against a change, and never for it.
type View struct {
	*Store
	Trust func() (Trust, error)

	restedOn map[string]bool
}

// View returns the records that count. Trust is asked only once there is a record to weigh.
func (s *Store) View(trust func() (Trust, error)) *View { return &View{s, trust, map[string]bool{}} }

// weigh reads a note. The function names the trusted key that signed a record; it is nil if none is required.
func (v *View) weigh(k Key) (note []Record, by func(Record) string, err error) {
	if note, err = v.read(k); err != nil || len(note) == 0 {
		return nil, nil, err
	}
	trust, err := v.Trust()
	if trust != nil {
		by, err = v.signedBy(k, note, trust)
	}
	if err != nil {
		return nil, nil, err
	}
	return byID(note), by, nil
}

// Credits returns what a step has earned.
func (v *View) Credits(step gate.Step) (credits []gate.Credit, err error) {
	note, by, err := v.weigh(stepKey(step))
	if err != nil {
		return nil, err
	}
	if by == nil {
		return v.credits(note)
	}
	trust, _ := v.Trust()
	var doubt error
	for _, r := range note {
		doubt = cmp.Or(doubt, r.Err)
		signer := by(r)
		c, ok := As[gate.Credit](r, "credit")
		// A span is only as good as the credits that it was derived from.
		if !ok || signer == "" || c.Span && len(c.Signers) == 0 || slices.ContainsFunc(c.Signers, func(key string) bool { return !trust(key) }) {
			continue
		}
		if whole, err := v.keeps(c); err != nil {
			return nil, err
		} else if whole {
			for _, key := range append(c.Signers, signer) {
				v.restedOn[key] = true
			}
			credits = append(credits, c)
		}
	}
	return credits, doubt
}

// Signers returns the keys of all the credits that the view has let count. A span derived from them names these.
func (v *View) Signers() []string { return slices.Sorted(maps.Keys(v.restedOn)) }

// Dossier returns the records about one finding that count.
func (v *View) Dossier(id string) (gate.Dossier, error) {
	note, by, err := v.weigh(findingKey(id))
	if err != nil {
		return gate.Dossier{}, err
	}
	if by == nil {
		return DossierOf(id, note)
	}
	var signed, unsigned []Record
	for _, r := range note {
		if by(r) != "" {
			signed = append(signed, r)
		} else {
			unsigned = append(unsigned, r)
		}
	}
	d, err := DossierOf(id, signed)
	rest, doubt := DossierOf(id, unsigned)
	return d.Against(rest), cmp.Or(err, doubt)
}

// Task returns the iterations on a task's last pages that count. Under signatures, so does Total.
func (v *View) Task(name string, pages int) (Task, error) {
	t, err := v.Store.Task(name, pages)
	if err != nil || t.Total == 0 {
		return t, err
	}
	trust, err := v.Trust()
	if trust == nil {
		return t, err
	}
	var runs []Iteration
	for _, it := range t.Iterations {
		records, err := v.signed(roundKey(name, it.Diff), trust)
		if err != nil {
			return Task{}, err
		}
		signed, _ := decode[Iteration](records, "iteration", nil)
		runs = append(runs, signed...)
	}
	t.Iterations = Fold(runs)
	t.Total = len(t.Iterations)
	return t, nil
}

// First returns the first iteration of a task that counts.
func (v *View) First(task string) (first Iteration, ok bool, err error) {
	if trust, err := v.Trust(); err != nil {
		return first, false, err
	} else if trust == nil {
		return v.Store.First(task)
	}
	t, err := v.Task(task, Every)
	if len(t.Iterations) == 0 {
		return first, false, err
	}
	return t.Iterations[0], true, err
}

// blockersAt lists, by finding, the records of the blockers that are anchored in a step's new content. A signed
// credit names them, so that it is worth nothing to someone who removes or rewrites one. Those of other
// work are left out, since they may never be shared.
func (b *Batch) blockersAt(step gate.Step) (blockers map[string][]string) {
	ids, err := b.Refs(step.Tag())
	b.err = cmp.Or(b.err, err)
	for _, id := range ids {
		note, err := b.read(findingKey(id))
		b.err = cmp.Or(b.err, err)
		var raises, anchors []string
		for _, r := range byID(note) {
			if raise, ok := As[gate.Raise](r, "finding"); ok && raise.Severe() {
				raises = append(raises, r.ID)
			} else if a, ok := As[gate.Anchor](r, "anchor"); ok && !a.Foreign && a.Path == step.Path && a.State == step.New {
				anchors = append(anchors, r.ID)
			}
		}
		if len(raises) > 0 && len(anchors) > 0 {
			if blockers == nil {
				blockers = map[string][]string{}
			}
			blockers[id] = append(raises, anchors...)
		}
	}
	return blockers
}

// keeps says whether the blockers that a credit names are all there, and can still be found.
func (v *View) keeps(c gate.Credit) (bool, error) {
	if len(c.Blockers) == 0 {
		return true, nil
	}
	if _, severe, err := v.Flagged(c.Path); !severe || err != nil {
		return false, err
	}
	for finding, ids := range c.Blockers {
		note, err := v.read(findingKey(finding))
		for _, id := range ids {
			i := slices.IndexFunc(note, func(r Record) bool { return r.ID == id })
			if i < 0 || err != nil {
				return false, err
			}
			a, _ := As[gate.Anchor](note[i], "anchor")
			for _, tag := range a.Tags() {
				if filed, err := v.Refs(tag); err != nil || !slices.Contains(filed, finding) {
					return false, err
				}
			}
		}
	}
	return true, nil
}
