package review

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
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

// answer is one call, on its way to the notes.
type answer struct {
	lenses.Answer
	seat    gate.Seat
	items   []*item
	asked   []gate.Finding
	credits []gate.Credit
	parts   []notes.Part
	self    bool // an agent reported it, and no seat of ours
	failed  bool // it was not accepted, so only its well-formed findings are kept
}

// sitting is one job's progress. It outlasts a model, so a reserve is sent only what is left.
type sitting struct {
	*job
	run     *run
	answers chan<- answer

	mu    sync.Mutex
	done  map[*item]bool
	parts map[*item][]notes.Part // the stretches that have been answered for
}

func (r *run) newSitting(j *job, answers chan<- answer) *sitting {
	return &sitting{job: j, run: r, answers: answers, done: map[*item]bool{}, parts: map[*item][]notes.Part{}}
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
				err := s.call(ctx, chair, p)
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
	items := slices.DeleteFunc(slices.Clone(s.items), func(it *item) bool {
		return s.done[it] || slices.Contains(s.answered[it], m.Name) || slices.Contains(s.beside, m.Name)
	})
	return split(items, room, func(it *item) (pieces []lenses.Piece) {
		for _, p := range it.answered {
			if p.Role == s.Role && p.Lens == s.run.lenses.Hash(s.Role) && p.Model == m.Name && p.Digest == it.digest() {
				s.parts[it] = append(s.parts[it], p)
			}
		}
		_, gaps := s.progress(it)
		if len(gaps) == 0 { // an empty section, or one whose credit is gone: a credit comes only with an answer
			s.parts[it], gaps = nil, [][2]int{{0, it.section.Len()}}
		}
		for _, gap := range gaps {
			pieces = append(pieces, it.section.Split(gap[0], gap[1], room)...)
		}
		return pieces
	})
}

// progress returns who has seen the stretches of an item that have been answered for, and the stretches that have not.
func (s *sitting) progress(it *item) (c gate.Cover, gaps [][2]int) {
	slices.SortFunc(s.parts[it], func(a, b notes.Part) int { return a.Start - b.Start })
	at := 0
	for i, p := range s.parts[it] {
		if p.Start > at {
			gaps = append(gaps, [2]int{at, min(p.Start, it.section.Len())})
		}
		if at = max(at, p.End); i == 0 {
			c = s.run.seenBy(p.Seat)
		} else {
			c = c.Then(s.run.seenBy(p.Seat))
		}
	}
	if at < it.section.Len() {
		gaps = append(gaps, [2]int{at, it.section.Len()})
	}
	return c, gaps
}

func (r *run) seenBy(seat gate.Seat) gate.Cover {
	c := gate.Cover{Seats: []gate.Seat{seat}, Width: 1}
	if prompt := r.recordedPrompt(); prompt != "" {
		c.Prompts = []string{prompt}
	}
	return c
}

// recordedPrompt is what the user added. An image is part of it, since it can steer a seat as text can.
func (r *run) recordedPrompt() string {
	return strings.TrimSpace(gate.Excerpt(r.clean(checks.Mask("", r.req.Prompt))) + " " + r.images.label())
}

func (j *job) prompt(p part, images bool) (lenses.Prompt, []gate.Finding, error) {
	review, open := j.brief.review(p.items())
	review.Images = images
	for _, piece := range p {
		text, err := piece.Text()
		if err != nil {
			return lenses.Prompt{}, nil, err
		}
		review.Sections = append(review.Sections, text)
	}
	return review.Prompt(), open, nil
}

func request(purpose, dir string, p lenses.Prompt, files []string, findings []gate.Finding) backends.Request {
	return backends.Request{Purpose: purpose, Dir: dir, System: p.System, Prompt: p.Text, Shared: p.Shared, Schema: p.Schema, Files: files, Findings: refs(findings)}
}

func (s *sitting) call(ctx context.Context, chair *board.Chair, p part) error {
	images := s.run.images.shownTo(chair.Model)
	prompt, open, err := s.prompt(p, len(images) > 0)
	if err != nil {
		return err
	}
	a := answer{items: p.items(), asked: open}
	req := request("review", s.run.dir, prompt, p.files(), open)
	req.Images = images
	var salvaged []lenses.Claimed // neither a repair nor a reserve can take back what a bad answer found
	reply, err := chair.Ask(ctx, req, func(text string) (err error) {
		if a.Answer, err = lenses.ParseAnswer(text, req.Files); err != nil {
			salvaged = including(lenses.Salvage(text), salvaged)
		}
		return err
	})
	a.seat = gate.Seat{Role: s.Role, Lens: s.run.lenses.Hash(s.Role), Model: chair.Model.Name, ModelID: cmp.Or(reply.ModelID, chair.Model.ID)}
	if err != nil {
		if len(salvaged) > 0 {
			s.answers <- answer{Answer: lenses.Answer{Findings: salvaged}, seat: a.seat, items: a.items, failed: true}
		}
		return err
	}
	a.Findings = including(a.Findings, salvaged)
	s.run.images.answered(s.Seat, chair.Model)
	// The lock is held until the answer is queued, so that no credit lands before the findings of its other pieces.
	s.mu.Lock()
	defer s.mu.Unlock()
	s.earn(&a, p)
	s.answers <- a
	return nil
}

// including adds the findings of an earlier attempt that a later one does not repeat.
func including(later, earlier []lenses.Claimed) []lenses.Claimed {
	return append(later, slices.DeleteFunc(earlier, func(e lenses.Claimed) bool {
		return slices.ContainsFunc(later, func(l lenses.Claimed) bool {
			return l.File == e.File && l.Title == e.Title && *l.Priority <= *e.Priority && *l.Confidence >= *e.Confidence
		})
	})...)
}

// earn adds to an answer the credits and pieces that its part has earned.
func (s *sitting) earn(a *answer, p part) {
	for _, piece := range p {
		it, stretch := piece.item, notes.Part{Step: piece.item.step, Seat: a.seat, Start: piece.Start, End: piece.End, Run: s.run.board.Run()}
		s.parts[it] = append(s.parts[it], stretch)
		if cover, gaps := s.progress(it); len(gaps) > 0 {
			stretch.Digest = it.digest()
			a.parts = append(a.parts, stretch)
		} else {
			s.done[it] = true
			a.credits = append(a.credits, gate.Credit{Step: it.step, Fingerprint: it.fingerprint, Cover: cover, Self: a.self, Run: s.run.board.Run()})
		}
	}
}
