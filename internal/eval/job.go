package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"gitreview/internal/eval/corpus"
	"gitreview/internal/render"
	"gitreview/internal/review"
	"gitreview/internal/subject"
	"gitreview/notes"
)

// job is one case under one board.
type job struct {
	board *Standing
	corpus.Case
	*outcome
}

func (r *runner) do(ctx context.Context, j job) error {
	if j.State != Done {
		if err := r.review(ctx, j); err != nil {
			return err
		}
	}
	if r.Judge == "" || !j.needsJudge(j.Case) {
		return nil
	}
	return r.judge(ctx, j)
}

// afford admits a job that the budget has room for. In a dry run it counts the job's tokens, whatever the budget.
func (r *runner) afford(j job, tokens int64) error {
	switch {
	case r.MaxCases > 0 && len(r.begun) == r.MaxCases && !r.begun[j.ID]:
		return stop{fmt.Errorf("stopped at --max-cases %d", r.MaxCases)}
	case r.DryRun:
		r.Tokens += tokens
	case r.Tokens+tokens > r.Budget:
		text := fmt.Sprintf("stopped at the budget of %d input tokens: %d are spent, and case %s may take %d", r.Budget, r.Tokens, j.ID, tokens)
		if r.Tokens == 0 {
			text += ", so raise --max-tokens"
		}
		return stop{errors.New(text)}
	}
	r.begun[j.ID] = true
	return nil
}

// review runs a case as git review --base would. Each has notes of its own, so it sees no other's findings,
// and a later run asks only for the answers that are not yet in them.
func (r *runner) review(ctx context.Context, j job) error {
	if !r.w.Repo.Has(j.Head) {
		return fmt.Errorf("its commits are missing from %s; restore them, or prepare the corpus again", r.w.Dir)
	}
	w, req := *r.w, j.board.req
	w.Notes, w.Private = notes.OpenAt(w.Repo, "refs/results/"+j.board.ID+"/"+j.Key()), true
	req.Scope, req.Intent, req.DryRun = subject.Scope{Kind: subject.Branch, Ref: j.Base, Tip: j.Head}, j.Intent, true
	plan, err := review.Run(ctx, &w, req)
	if err != nil {
		return err
	}
	// An agent reads far more than it is sent, so earlier cases are the better guess.
	if err := r.afford(j, max(review.TotalTokens(plan.Plan), r.most[j.board])); err != nil {
		return err
	}
	if r.DryRun {
		if j.board.Plan == nil {
			j.board.Plan = plan.Plan
		}
		return nil
	}
	j.State, j.Attempts = Interrupted, j.Attempts+1
	if err := cmp.Or(r.enrol(j.board.Board), r.keep(j)); err != nil {
		return err
	}
	req.DryRun, req.Events = false, r.relay
	began := time.Now()
	report, err := review.Run(ctx, &w, req)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if err != nil {
		report = &review.Report{Errors: []string{err.Error()}}
	}
	j.Seconds = time.Since(began).Seconds()
	j.take(report)
	if r.Tokens += report.Spending.Tokens; !j.Estimated {
		r.most[j.board] = max(r.most[j.board], report.Spending.Tokens)
	}
	r.notice("%s, %s: %s", j.ID, j.board.Name, cmp.Or(j.Error, render.Count(len(j.Findings), "finding")+", "+render.Count(len(report.Blockers()), "blocker")))
	return r.keep(j)
}

// judge puts the run's judge's answer in force, and asks for it if it is not kept. A judge that fails leaves the case unjudged.
func (r *runner) judge(ctx context.Context, j job) error {
	answer, kept := j.judgement(j.Case, r.Judge)
	if !kept {
		if err := r.afford(j, estimate(j.question(j.Case))); err != nil || r.DryRun {
			return err
		}
		var tokens int64
		var failure error
		answer, tokens, failure = askJudge(ctx, r.judgeOptions(), j.outcome, j.Case)
		if r.Tokens += tokens; failure != nil {
			return stop{fmt.Errorf("the judge gave no answer on case %s: %w", j.ID, failure)}
		}
	}
	if r.DryRun {
		return nil
	}
	j.Judgements = append(slices.DeleteFunc(j.Judgements, func(old judgement) bool { return old.Model == answer.Model && old.Question == answer.Question }), answer)
	return r.keep(j)
}

func (r *runner) keep(j job) error {
	return r.corpus.Save(outcomeFile(j.board.Board, j.Case), j.outcome)
}

// enrol lists a board for reports, once it has work to show.
func (r *runner) enrol(b *Board) error {
	known, err := knownBoards(r.corpus)
	if err != nil || slices.ContainsFunc(known, b.is) {
		return err
	}
	return r.corpus.Save(boardsFile, roster{1, append(known, b)})
}
