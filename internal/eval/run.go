package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"gitreview/internal/board"
	"gitreview/internal/checks"
	"gitreview/internal/eval/corpus"
	"gitreview/internal/fault"
	"gitreview/internal/render"
	"gitreview/internal/review"
	"gitreview/internal/subject"
)

// Request is a run of boards over a corpus.
type Request struct {
	Dir       string
	Boards    []review.Request // each without a scope
	Judge     string           // a model, for issues with no lines
	MaxCases  int              // 0 for all
	MaxTokens int64            // of input; 0 for the user's max_tokens
	DryRun    bool
	Events    func(board.Event) // told of notices, and of where code goes
}

// Progress is where the boards stand after a run. Its JSON form is a public interface.
type Progress struct {
	V      int         `json:"v"`
	Corpus string      `json:"corpus"`
	Status string      `json:"status"` // complete, incomplete or dry_run
	Boards []*Standing `json:"boards"`
	Tokens int64       `json:"input_tokens"` // that this run took, or would
	Budget int64       `json:"max_tokens"`
	Reason string      `json:"reason,omitempty"` // why it is incomplete, and how to go on
}

// Standing is how far one board has got.
type Standing struct {
	*Board
	Tally
	Plan []review.Planned `json:"plan,omitempty"` // in a dry run, the seats of its first case
}

// Err returns the outcome as an error, or nil if nothing is left to do.
func (p *Progress) Err() error {
	if p.Status == review.Incomplete {
		return fault.Undecided.Errorf("%s", p.Reason)
	}
	return nil
}

// runner is the state of one run.
type runner struct {
	Request
	*Progress
	corpus *corpus.Corpus
	w      *subject.Workspace  // of the corpus's own repository
	begun  map[string]bool     // the cases that this run has worked on
	most   map[*Standing]int64 // the most input that a case has taken in this run
	told   sync.Map
}

// stop is the end of a budget, or of the judge. The run ends in good order.
type stop struct{ error }

// Run reviews each case that a board has not finished. An error means that it could not keep its results.
func Run(ctx context.Context, req Request) (*Progress, error) {
	c, err := corpus.Open(req.Dir)
	if err != nil {
		return nil, err
	}
	r := &runner{Request: req, corpus: c, begun: map[string]bool{}, most: map[*Standing]int64{}, Progress: &Progress{V: 1, Corpus: c.ID}}
	if r.w, err = subject.OpenRepo(c.Objects(), "eval"); err != nil {
		return nil, err
	}
	defer r.w.Close()
	if !req.DryRun {
		unlock, err := c.Lock()
		if err != nil {
			return nil, err
		}
		defer unlock()
	}
	r.Budget = cmp.Or(req.MaxTokens, r.w.User.MaxTokens)
	if err := r.seatAll(ctx); err != nil {
		return nil, err
	}
	// Cases that failed before come last, so that they cannot use up every run's budget.
	var untried, failed []job
	for _, each := range c.Cases {
		for _, b := range r.Progress.Boards {
			o, err := outcomeOf(c, b.Board, each)
			if err != nil {
				return nil, err
			}
			if o.State == Failed {
				failed = append(failed, job{b, each, o})
			} else {
				untried = append(untried, job{b, each, o})
			}
		}
	}
	jobs := append(untried, failed...)
	for _, j := range jobs {
		err := r.do(ctx, j)
		if _, stopped := errors.AsType[stop](err); stopped || ctx.Err() != nil {
			r.Reason = cmp.Or(context.Cause(ctx), err).Error()
			break
		} else if err != nil {
			return nil, fmt.Errorf("case %s: %w", j.ID, err)
		}
	}
	r.conclude(jobs)
	return r.Progress, nil
}

// seatAll checks every board, and the judge, before anything is spent.
func (r *runner) seatAll(ctx context.Context) error {
	known, err := knownBoards(r.corpus)
	if err != nil {
		return err
	}
	for _, req := range r.Request.Boards {
		b, err := seat(ctx, r.w.User, req)
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(known, b.is) && slices.ContainsFunc(known, func(other *Board) bool { return other.Name == b.Name }) {
			r.notice("%s has other settings or prompts than when it last ran; it starts again as board %s", b.Name, b.ID)
		}
		if !slices.ContainsFunc(r.Progress.Boards, func(s *Standing) bool { return b.is(s.Board) }) {
			r.Progress.Boards = append(r.Progress.Boards, &Standing{Board: b})
		}
	}
	if r.Judge == "" {
		return nil
	}
	table, err := board.New(r.judgeOptions())
	if err == nil {
		_, err = table.Models(ctx)
	}
	return err
}

func (b *Board) is(other *Board) bool { return b.ID == other.ID }

func (r *runner) judgeOptions() board.Options {
	return board.Options{User: r.w.User, Models: []string{r.Judge}, Task: "eval", Events: r.relay, Mask: checks.Mask}
}

func (r *runner) conclude(jobs []job) {
	var all Tally
	for _, j := range jobs {
		score := j.score(j.Case)
		j.board.add(score)
		all.add(score)
	}
	const again = "run the same command to go on; nothing is asked twice"
	switch r.Status = review.Incomplete; {
	case r.DryRun:
		r.Status = review.DryRun
	case all.complete():
		r.Status, r.Reason = "complete", ""
	case r.Reason != "":
		r.Reason += "; " + again
	case all.Failed > 0:
		r.Reason = render.Count(all.Failed, "review") + " failed; mend the cause, and " + again
	default:
		r.Reason = "no judge has matched the findings of " + render.Count(all.Unjudged, "review") + "; run the same command with --judge MODEL"
	}
}

func (r *runner) notice(format string, args ...any) {
	r.Events(board.Event{Kind: board.Notice, Text: fmt.Sprintf(format, args...)})
}

// relay passes on, once, the news that is not about one case.
func (r *runner) relay(e board.Event) {
	if e.Kind == board.Sending || e.Kind == board.Notice {
		if _, told := r.told.LoadOrStore(e.Model+e.Text, true); !told {
			r.Events(e)
		}
	}
}
