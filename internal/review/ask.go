package review

import (
	"context"
	"fmt"
	"slices"
	"time"

	"gitreview/gate"
	"gitreview/internal/board"
	"gitreview/internal/snapshot"
	"gitreview/notes"
)

// ask runs the jobs side by side, and records each answer as it arrives.
func (r *run) ask(ctx context.Context) error {
	if err := r.board.Afford(TotalTokens(r.planned()), r.req.Confirm); err != nil {
		return err
	}
	if err := r.proveKey(); err != nil {
		return err
	}
	var dir *snapshot.Snapshot
	laidOut := make(chan error, 1)
	go func() {
		var err error
		dir, err = r.withheld.Snapshot(r.Repo, r.Readable())
		laidOut <- err
	}()
	err := r.start()
	if failed := <-laidOut; failed != nil {
		return fmt.Errorf("lay out the snapshot: %w", failed)
	}
	defer dir.Close()
	if err != nil {
		return err
	}
	r.dir = dir.Dir
	return r.collect(ctx)
}

// start records where the change stands. That also shows, before anything is spent, that an answer could be kept.
func (r *run) start() error {
	return r.Notes.Write("review: start", func(b *notes.Batch) error {
		b.Prove()
		return r.keepStanding(b, r.before)
	})
}

// event is a seat's or a validator's end.
type event struct {
	job     *job
	opinion *opinion
	err     error
}

// gathering is how long an answer waits for others, so that those which arrive together share a commit.
const gathering = 30 * time.Millisecond

// collect is the run's one writer. It ends when every seat and validator has.
func (r *run) collect(ctx context.Context) (failure error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	answers, ended := make(chan answer, maxCalls*len(r.jobs)), make(chan event)
	models := map[*board.Model]bool{}
	for _, j := range r.jobs {
		models[j.Model] = true
		s := r.newSitting(j, answers)
		go func() { ended <- event{job: j, err: r.board.Fill(ctx, j.Seat, s.work)} }()
	}
	// Candidates wait a moment, to share a call, and where there is another model, in case it agrees.
	grace := 200 * time.Millisecond
	if len(models) > 1 {
		grace = time.Second
	}
	keep := func(err error) {
		if err != nil && failure == nil {
			failure = err
			cancel() // nothing more is paid for that cannot be kept
		}
	}
	var held []answer
	var gather, due <-chan time.Time
	land := func() {
		for len(answers) > 0 {
			held = append(held, <-answers)
		}
		if len(held) > 0 && failure == nil {
			keep(r.land(held))
		}
		held, gather = nil, nil
	}
	if len(r.ledger.candidates) > 0 {
		due = time.After(0)
	}
	for seats, validators := len(r.jobs), 0; seats+validators > 0 || due != nil && failure == nil; {
		validate := false
		select {
		case a := <-answers:
			if held = append(held, a); gather == nil {
				gather = time.After(gathering)
			}
		case <-gather:
			land()
		case <-due:
			validate = true
		case e := <-ended:
			if e.job == nil {
				land()
				validators--
				keep(r.landOpinion(e.opinion, e.err))
			} else if seats--; e.err != nil {
				r.report.Errors = distinct(append(r.report.Errors, e.err.Error()))
			} else {
				e.job.filled = true
			}
		}
		if validate || seats == 0 {
			land()
		}
		if (validate || seats == 0) && failure == nil {
			due = nil
			opinions, err := r.opinions()
			keep(err)
			for _, o := range opinions {
				validators++
				go func() { ended <- event{opinion: o, err: r.board.Fill(ctx, o.seat, o.work)} }()
			}
		} else if due == nil && len(r.ledger.candidates) > 0 {
			due = time.After(grace)
		}
	}
	r.confirmFilled()
	return failure
}

// confirmFilled catches a seat that left its work to another in its role, when that one failed too.
func (r *run) confirmFilled() {
	for _, j := range r.jobs {
		unanswered := func(it *item) bool { return r.credited[shownTo{it.step, j.Role}] == 0 && len(j.answered[it]) == 0 }
		if j.filled && slices.ContainsFunc(j.items, unanswered) {
			j.filled = false
			r.report.Errors = distinct(append(r.report.Errors, "no model could fill the "+j.Role+" role: each one that sat in it failed"))
		}
	}
}

// land writes answers: their credits, findings and verdicts together or not at all.
func (r *run) land(answers []answer) error {
	var writes []func(*notes.Batch)
	for _, a := range answers {
		if !a.failed {
			r.report.Answers = append(r.report.Answers, r.seatAnswer(a))
		}
		for _, c := range a.credits {
			r.credited[shownTo{c.Step, a.seat.Role}]++
		}
		writes = append(writes, r.earlier(a)...)
		for _, claimed := range a.Findings {
			write, err := r.raise(a, claimed)
			if err != nil {
				return err
			}
			writes = append(writes, write)
		}
	}
	return r.Notes.Write("review: answers", func(b *notes.Batch) error {
		for _, write := range writes {
			write(b)
		}
		for _, a := range answers {
			for _, c := range a.credits {
				c.Work = r.branch.Work
				b.Credit(c, r.branch.Name)
			}
			for _, p := range a.parts {
				b.Part(p)
			}
		}
		return r.Judge.Err()
	})
}

// shownTo is a step under a role.
type shownTo struct {
	step gate.Step
	role string
}

// keepStanding records what the run found before asking anyone: the built-in checks' findings, so that they can be
// dismissed by id, and each blocker's place in the present content, so that it follows the code from here.
func (r *run) keepStanding(b *notes.Batch, v gate.Verdict) error {
	for _, f := range v.Findings {
		if f.Automatic() {
			b.Automatic(f, r.manifest)
		} else if f.Severe && (f.State == gate.Open || f.State == gate.Dismissed) {
			if a, exists := r.Judge.Carry(f); !exists {
				a.Sighting = r.sighting
				b.Anchor(a, true)
			}
		}
	}
	return r.Judge.Err()
}
