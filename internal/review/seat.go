package review

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"gitreview/backends"
	"gitreview/gate"
	"gitreview/internal/board"
	"gitreview/internal/checks"
	"gitreview/lenses"
	"gitreview/notes"
)

// answer is one accepted call, on its way to the notes.
type answer struct {
	lenses.Answer
	seat    gate.Seat
	items   []*item
	asked   []gate.Finding
	credits []gate.Credit
	parts   []notes.Part
}

// sitting is one job's progress. It outlasts a model, so a reserve is sent only what is left.
type sitting struct {
	*job
	run     *run
	answers chan<- answer

	mu     sync.Mutex
	done   map[*item]bool
	pieces map[*item]map[string]gate.Seat // who answered for each, by digest
}

func (r *run) newSitting(j *job, answers chan<- answer) *sitting {
	return &sitting{job: j, run: r, answers: answers, done: map[*item]bool{}, pieces: map[*item]map[string]gate.Seat{}}
}

// maxCalls bounds the prompts that one seat has in memory. The board decides how many are in flight.
const maxCalls = 8

// smallest is the size of diff under which "too long" cannot be about the diff.
const smallest = 8 << 10

// work shows a chair all that the job has left, in smaller parts if the model cannot take them.
func (s *sitting) work(ctx context.Context, chair *board.Chair) error {
	room, err := s.run.room(s.job, chair.Model)
	for halvings := 0; err == nil; halvings++ {
		parts := s.remaining(chair.Model, room)
		var calls errgroup.Group
		var failed atomic.Bool
		var refused atomic.Int64
		calls.SetLimit(maxCalls)
		for _, p := range parts {
			calls.Go(func() error {
				if failed.Load() { // calls under way are paid for, so they go on; no new one starts
					return nil
				}
				err := s.call(ctx, chair, p, room)
				if err != nil && failed.CompareAndSwap(false, true) {
					refused.Store(int64(p.size()))
					return err
				}
				return nil
			})
		}
		err = calls.Wait()
		failure, ok := errors.AsType[*backends.Failure](err)
		if !ok || failure.Kind != backends.TooLong || refused.Load() < smallest || halvings == 4 {
			break
		}
		room, err = int(refused.Load())/2, nil
	}
	return err
}

// remaining returns the calls that are still needed.
func (s *sitting) remaining(m *board.Model, room int) []part {
	items := slices.DeleteFunc(slices.Clone(s.items), func(it *item) bool { return s.done[it] })
	for _, it := range items {
		if s.pieces[it] == nil {
			s.pieces[it] = map[string]gate.Seat{}
		}
		for _, p := range it.answered {
			if p.Role == s.Role && p.Lens == s.run.lenses.Hash(s.Role) && p.Model == m.Name {
				s.pieces[it][p.Digest] = p.Seat
			}
		}
		if _, whole := s.cover(it, room); whole { // a credit comes only with an answer
			clear(s.pieces[it])
		}
	}
	return split(items, room, func(p piece) bool {
		if p.of == 1 {
			return true
		}
		_, answered := s.pieces[p.item][p.digest()]
		return !answered
	})
}

// cover returns who has seen an item that is cut into pieces, once every piece has been answered for.
func (s *sitting) cover(it *item, room int) (c gate.Cover, whole bool) {
	cut := it.section.Split(room)
	if len(s.pieces[it]) < len(cut) {
		return c, false
	}
	for i, p := range cut {
		seat, ok := s.pieces[it][piece{Piece: p}.digest()]
		if !ok {
			return c, false
		}
		if seen := s.run.seenBy(seat); i == 0 {
			c = seen
		} else {
			c = c.Then(seen)
		}
	}
	return c, true
}

func (r *run) seenBy(seat gate.Seat) gate.Cover {
	c := gate.Cover{Seats: []gate.Seat{seat}, Width: 1}
	if r.req.Prompt != "" {
		c.Prompts = []string{r.recordedPrompt()}
	}
	return c
}

func (r *run) recordedPrompt() string { return gate.Excerpt(r.clean(checks.Mask("", r.req.Prompt))) }

func (j *job) prompt(p part) (lenses.Prompt, []gate.Finding) {
	review, open := j.brief.review(p.items())
	for _, piece := range p {
		review.Sections = append(review.Sections, piece.String())
	}
	return review.Prompt(), open
}

func request(purpose, dir string, p lenses.Prompt, files []string, findings []gate.Finding) backends.Request {
	return backends.Request{Purpose: purpose, Dir: dir, System: p.System, Prompt: p.Text, Shared: p.Shared, Schema: p.Schema, Files: files, Findings: refs(findings)}
}

func (s *sitting) call(ctx context.Context, chair *board.Chair, p part, room int) error {
	prompt, open := s.prompt(p)
	a := answer{items: p.items(), asked: open}
	req := request("review", s.run.dir, prompt, p.files(), open)
	if chair.Model.Route.Vision {
		req.Images = s.run.req.Images
	}
	reply, err := chair.Ask(ctx, req, func(text string) (err error) {
		a.Answer, err = lenses.ParseAnswer(text, req.Files)
		return err
	})
	if err != nil {
		return err
	}
	a.seat = gate.Seat{Role: s.Role, Lens: s.run.lenses.Hash(s.Role), Model: chair.Model.Name, ModelID: reply.ModelID}
	// The lock is held until the answer is queued, so that no credit lands before the findings of its other pieces.
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, piece := range p {
		it, cover, whole := piece.item, s.run.seenBy(a.seat), true
		if piece.of > 1 {
			s.pieces[it][piece.digest()] = a.seat
			a.parts = append(a.parts, notes.Part{Step: it.step, Seat: a.seat, Digest: piece.digest(), Run: s.run.board.Run()})
			cover, whole = s.cover(it, room)
		}
		if whole {
			s.done[it] = true
			a.credits = append(a.credits, gate.Credit{Step: it.step, Fingerprint: it.fingerprint, Cover: cover, Run: s.run.board.Run()})
		}
	}
	s.answers <- a
	return nil
}
