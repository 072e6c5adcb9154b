// Package report owns the one result of a QA run, whatever its kind: each case's verdict with its proof, the tally,
// and their JUnit form.
package report

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"gitreview/internal/board"
	"gitreview/internal/calllog"
	"gitreview/internal/checks"
	"gitreview/internal/fault"
	"gitreview/internal/qa/suite"
	"gitreview/internal/render"
)

// The verdicts. NotRun is that of a case that the user left out.
const (
	Pass    = "PASS"
	Fail    = "FAIL"
	Blocked = "BLOCKED"
	NotRun  = "NOT_RUN"
)

// Report is a run's result. Its JSON form is a public interface.
type Report struct {
	V       int     `json:"v"`
	Task    string  `json:"task"`
	Kind    string  `json:"kind"`
	Status  string  `json:"status"`
	Passed  int     `json:"passed"`
	Failed  int     `json:"failed"`
	Blocked int     `json:"blocked"`
	NotRun  int     `json:"not_run"`
	Seconds float64 `json:"seconds"`
	Cases   []*Case `json:"cases"`

	Error string             `json:"error,omitempty"` // what kept the run from going on
	Log   string             `json:"log,omitempty"`   // then, the end of what the project's program printed
	Seats []board.SeatReport `json:"seats,omitempty"`

	passwords passwords
}

// Case is one case's result. Its texts come from pages, bots and models: they are masked, but not inert.
type Case struct {
	Suite      string   `json:"suite"`
	Line       int      `json:"line"`
	Title      string   `json:"title"`
	Status     string   `json:"status"`
	Reason     string   `json:"reason,omitempty"`
	Proof      []string `json:"proof"`
	Screenshot string   `json:"screenshot,omitempty"`
	Log        string   `json:"log,omitempty"`
	Seconds    float64  `json:"seconds"`

	Spec suite.Case `json:"-"`

	passwords *passwords // the run's
}

// New returns the report of a plan in which nothing has run yet.
func New(task string, plan suite.Plan) *Report {
	r := &Report{V: 1, Task: task, Kind: plan.Kind}
	for _, c := range plan.Cases {
		r.Cases = append(r.Cases, &Case{Suite: c.Suite, Line: c.Line, Title: c.Title, Proof: []string{}, Spec: c, passwords: &r.passwords})
	}
	return r
}

// failure is an error that is the fault of the system under test.
type failure struct{ error }

// Failf returns the error of a case that ran and did not get what it expects. Any other error blocks a case.
func Failf(format string, args ...any) error { return failure{fmt.Errorf(format, args...)} }

// At names the step at which an error came.
func At(step suite.Step, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("line %d, %s: %w", step.Line, step, err)
}

const (
	maxText  = 1500 // characters of a reason or of one piece of proof
	maxProof = 200
)

// clean masks before it cuts, since the cut could leave half of a credential.
func clean(text string) string {
	return render.Clip(checks.Mask("", strings.ToValidUTF8(text, "\uFFFD")), maxText)
}

// Prove adds to what was done and seen.
func (c *Case) Prove(format string, args ...any) {
	if len(c.Proof) < maxProof {
		c.Proof = append(c.Proof, clean(c.passwords.mask(fmt.Sprintf(format, args...))))
	} else if len(c.Proof) == maxProof {
		c.Proof = append(c.Proof, "(and more)")
	}
}

// End gives the verdict that an error, or the lack of one, stands for.
func (c *Case) End(err error, took time.Duration) {
	c.Status, c.Seconds = Pass, calllog.Seconds(took)
	if err != nil {
		c.Status, c.Reason = Blocked, clean(c.passwords.mask(err.Error()))
	}
	if errors.As(err, new(failure)) {
		c.Status = Fail
	}
}

// Close counts the cases. Those with no verdict are blocked, by the error that stopped the run if there is one.
func (r *Report) Close(stopped error, took time.Duration) {
	if r.Seconds = calllog.Seconds(took); stopped != nil {
		r.Error = clean(stopped.Error())
	} else {
		stopped = errors.New("it was not reached")
	}
	r.Log = r.passwords.mask(r.Log)
	for _, c := range r.Cases {
		if c.Log = r.passwords.mask(c.Log); c.Status == "" {
			c.Status, c.Reason = Blocked, clean(stopped.Error())
		}
		switch c.Status {
		case Pass:
			r.Passed++
		case Fail:
			r.Failed++
		case NotRun:
			r.NotRun++
		default:
			r.Blocked++
		}
	}
	switch {
	case r.Failed > 0:
		r.Status = Fail
	case r.Blocked > 0 || r.Error != "":
		r.Status = Blocked
	case r.Passed > 0:
		r.Status = Pass
	default:
		r.Status = NotRun
	}
}

// Err returns the error for the exit code. With reportOnly a failed case makes none, and a blocked one still does.
func (r *Report) Err(reportOnly bool) error {
	switch {
	case r.Failed > 0 && !reportOnly:
		return fault.NotPassed.Silent()
	case r.Blocked > 0 || r.Error != "":
		return fault.Undecided.Silent()
	}
	return nil
}
