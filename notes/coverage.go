package notes

import (
	"cmp"

	"gitreview/gate"
)

// recentPages is how much of an endless list a walk looks at.
const recentPages = 2

// all decodes one kind of record under a key, in the order of their ids.
func all[T any](s *Store, k Key, kind string, identify func(*T, string)) ([]T, error) {
	records, err := s.read(k)
	values, doubt := decode(byID(records), kind, identify)
	return values, cmp.Or(err, doubt)
}

// listed decodes one kind of record on the last pages of a list.
func listed[T any](s *Store, k Key, pages int, kind string) ([]T, error) {
	records, _, err := s.latest(k, pages)
	values, doubt := decode[T](byID(records), kind, nil)
	return values, cmp.Or(err, doubt)
}

// Credits returns what a step has earned.
func (s *Store) Credits(step gate.Step) ([]gate.Credit, error) {
	return all[gate.Credit](s, stepKey(step), "credit", nil)
}

// credits decodes each record once: a review judges every file before and after it writes.
func (s *Store) credits(note []Record) (credits []gate.Credit, doubt error) {
	for i, r := range note {
		some, ok := s.decoded[r.ID]
		if !ok {
			var err error
			if some, err = decode[gate.Credit](note[i:i+1], "credit", nil); err == nil {
				s.decoded[r.ID] = some
			}
			doubt = cmp.Or(doubt, err)
		}
		credits = append(credits, some...)
	}
	return credits, doubt
}

// Links returns the most recent steps that lead on from a file's content.
func (s *Store) Links(path gate.Path, state gate.State) ([]gate.Link, error) {
	return listed[gate.Link](s, fromKey(path, state), recentPages, "link")
}

// Twins returns the most recent steps that have a fingerprint.
func (s *Store) Twins(fingerprint string) ([]gate.Link, error) {
	return listed[gate.Link](s, fingerprintKey(fingerprint), recentPages, "link")
}

// Credit files a credit, with the links by which walks find it.
func (b *Batch) Credit(c gate.Credit, branch string) {
	if b.paid = b.paid || !c.Span; b.signing() {
		c.Blockers = b.blockersAt(c.Step)
	}
	b.add("credit", c, stepKey(c.Step))
	b.link(c, branch)
}

func (b *Batch) link(c gate.Credit, branch string) {
	link := gate.Link{Step: c.Step, Branch: branch}
	if !c.Unlinked {
		b.list("link", link, fromKey(c.OldPath(), c.Old))
	}
	if c.Fingerprint != "" {
		b.list("link", link, fingerprintKey(c.Fingerprint))
	}
}

// Part says that a seat answered for one piece of a step too large for a call. It earns nothing; it spares the
// seat that piece when an unfinished review is run again.
type Part struct {
	gate.Step
	gate.Seat
	Digest string `json:"digest"` // of the step as it was shown
	Start  int    `json:"start"`  // the bytes of that which this seat was shown
	End    int    `json:"end"`
	Run    string `json:"run"`
}

// Parts returns the pieces of a step that were answered for. A user who signs gets only their own, since the credit
// that the pieces add up to will bear their signature.
func (s *Store) Parts(step gate.Step) ([]Part, error) {
	records, err := s.ours(stepKey(step))
	parts, doubt := decode[Part](records, "part", nil)
	return parts, cmp.Or(err, doubt)
}

// Part files an answered piece.
func (b *Batch) Part(p Part) {
	b.paid = true
	b.add("part", p, stepKey(p.Step))
}
