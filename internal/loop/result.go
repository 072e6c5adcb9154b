package loop

import (
	"errors"
	"fmt"

	"gitreview/backends"
	"gitreview/gate"
	"gitreview/internal/checkpoint"
	"gitreview/internal/checks"
	"gitreview/internal/fault"
)

// Result is a loop's story. Its JSON form is a public interface.
type Result struct {
	V        int              `json:"v"`
	Task     string           `json:"task"`
	Status   string           `json:"status"`  // pass, blocked or incomplete
	Stopped  string           `json:"stopped"` // why it ended
	Reason   string           `json:"reason,omitempty"`
	Start    *checkpoint.Made `json:"start"` // the first review; null if the loop began from open blockers alone
	Rounds   []*Round         `json:"rounds"`
	Verify   *Verified        `json:"verify,omitempty"`  // of the last commit, if no round verified it
	Blockers []gate.Finding   `json:"blockers"`          // open at the last checkpoint
	Tokens   int64            `json:"tokens"`            // as max_tokens counts them
	Saved    string           `json:"saved,omitempty"`   // the ref of a fix that was not checkpointed
	Recover  string           `json:"recover,omitempty"` // the command that brings it into the checkout
	Next     string           `json:"next,omitempty"`
}

// Why a loop ends.
const (
	Clean       = "clean"
	OutOfRounds = "max_rounds"
	OverBudget  = "budget"
	Stalled     = "no_change"
	Cycle       = "cycle"
	Unverified  = "verify"
	Blocked     = "blocked" // by something that a fixer may not be given
	Failed      = "failed"
	Refused     = "refused"
)

// Round is one turn of the fixer, and what became of its edits.
type Round struct {
	N       int              `json:"n"`
	Given   []string         `json:"given"`  // the blockers' ids
	Reused  bool             `json:"reused"` // an earlier run saved the fix, so the fixer was not asked
	Said    string           `json:"said"`   // the fixer's last words
	Seconds float64          `json:"seconds"`
	Usage   *backends.Usage  `json:"usage"`
	Files   []string         `json:"files"`
	Dropped []string         `json:"dropped"` // edits to files that a fixer may not change
	Verify  *Verified        `json:"verify"`
	Review  *checkpoint.Made `json:"review"`
	Kept    bool             `json:"kept"` // it is a checkpoint
}

// Verified is the outcome of --verify.
type Verified struct {
	Passed bool   `json:"passed"`
	Output string `json:"output"` // its end
}

// stop is an orderly end that is not clean.
type stop struct{ why, text string }

func (s *stop) Error() string { return s.text }

func stopped(why, format string, args ...any) error {
	return fault.NotPassed.Errorf("%w", &stop{why, fmt.Sprintf(format, args...)})
}

// conclude words the end, and returns it as the command's error.
func (r *Result) conclude(err error) error {
	if err == nil {
		r.Status, r.Stopped, r.Next = "pass", Clean, `git review checkpoint squash -m "..." to fold the checkpoints, then git review check`
		if len(r.Rounds) == 0 && r.Start.Checkpoint == nil {
			r.Next = "git review check"
		}
		return nil
	}
	r.Status, r.Stopped, r.Reason = "incomplete", Failed, checks.Mask("", err.Error())
	switch s, orderly := errors.AsType[*stop](err); {
	case orderly:
		r.Stopped = s.why
	case fault.KindOf(err) == fault.NotPassed:
		r.Stopped = Blocked
	case fault.KindOf(err) == fault.Refused:
		r.Stopped = Refused
	}
	if fault.KindOf(err) == fault.NotPassed && (len(r.Blockers) > 0 || r.Stopped == Unverified) {
		r.Status = "blocked"
	}
	if r.Recover != "" {
		return fmt.Errorf("%w; the fix is kept: %s", err, r.Recover)
	}
	return err
}
