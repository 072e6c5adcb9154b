package spec

import (
	"context"
	"slices"
	"time"

	"gitreview/internal/fault"
	"gitreview/internal/proc"
)

// parcel is a batch that nobody has taken yet. It holds the comments as they were submitted.
type parcel struct {
	Number    int       `json:"number"`
	Submitted time.Time `json:"submitted"`
	Comments  []Comment `json:"comments"`
}

// Batch is what one Submit hands over. Its lines are those of the file when it is taken.
type Batch struct {
	V         int       `json:"v"`
	Spec      string    `json:"spec"`
	Batch     int       `json:"batch"`
	Submitted time.Time `json:"submitted"`
	Comments  []Thread  `json:"comments"`
}

// Submit queues the pending comments as one batch.
func (s *Spec) Submit() error {
	return s.update(func(r *record) error {
		r.Batches++
		p := parcel{Number: r.Batches, Submitted: now()}
		for _, c := range r.Comments {
			if c.status() == Pending {
				c.Unsent, c.Batch = false, p.Number
				sent := *c
				sent.Writing = nil
				p.Comments = append(p.Comments, sent)
			}
		}
		if len(p.Comments) == 0 {
			return fault.Usage.Errorf("nothing is pending; add a comment first")
		}
		r.Outbox = append(r.Outbox, p)
		return nil
	})
}

const poll = 200 * time.Millisecond

// Await waits for the next batch of a spec, or of any listed one if that is nil, and calls deliver with it.
// A batch stays queued until deliver has succeeded, and goes to only one of those who wait.
func Await(ctx context.Context, s *Spec, deliver func(Batch) error) error {
	for {
		next, err := queued(s)
		if err != nil {
			return err
		}
		if next != nil {
			if taken, err := next.take(ctx, deliver); taken || err != nil {
				return err
			}
		}
		if err := proc.Sleep(ctx, poll); err != nil {
			return err
		}
	}
}

// queued returns a spec that has a batch waiting, or nil.
func queued(only *Spec) (*Spec, error) {
	if only != nil {
		if r, err := only.load(); err != nil || len(r.Outbox) == 0 {
			return nil, err
		}
		return only, nil
	}
	records, damage := all()
	for _, r := range records {
		if r.Listed && len(r.Outbox) > 0 {
			return at(r.Path), nil
		}
	}
	return nil, damage
}

// take holds a lock of its own, so that a reader who is slow to take the batch holds up no page.
func (s *Spec) take(ctx context.Context, deliver func(Batch) error) (taken bool, err error) {
	err = locked(ctx, s.ID, func() error {
		r, err := s.load()
		if err != nil || len(r.Outbox) == 0 {
			return err
		}
		d, unreadable := s.Document()
		if unreadable != nil { // an editor may be in the middle of saving
			time.Sleep(poll)
			d, _ = s.Document()
		}
		p := r.Outbox[0]
		batch := Batch{V: format, Spec: s.Path, Batch: p.Number, Submitted: p.Submitted}
		for _, c := range p.Comments {
			t, _ := c.thread(d)
			batch.Comments = append(batch.Comments, t)
		}
		if err := deliver(batch); err != nil {
			return err
		}
		taken = true
		return s.update(func(r *record) error {
			r.Outbox = slices.DeleteFunc(r.Outbox, func(other parcel) bool { return other.Number == p.Number })
			return nil
		})
	})
	return taken, err
}
