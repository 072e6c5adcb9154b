package panel

import (
	"strings"

	"gitreview/backends"
	"gitreview/gate"
	"gitreview/internal/board"
	"gitreview/internal/fault"
)

// Result is a panel as far as it has come. Its JSON form is a public interface.
type Result struct {
	V int `json:"v"`
	Summary
	Grounding Grounding `json:"grounding"`

	Answers []Answer `json:"answers,omitempty"` // ask

	Experts    []Expert    `json:"experts,omitempty"` // quorum
	Moderator  *Moderation `json:"moderator,omitempty"`
	Refutation *Refutation `json:"adversarial_check,omitempty"`

	Rounds    []Round    `json:"rounds,omitempty"` // brainstorm
	Synthesis *Synthesis `json:"synthesis,omitempty"`

	Versions []Version `json:"versions,omitempty"` // plan
	Plan     string    `json:"plan,omitempty"`     // the latest version

	Findings []gate.Finding     `json:"findings,omitempty"` // the credentials that stopped the send
	Planned  []Planned          `json:"planned,omitempty"`  // in a dry run
	Seats    []board.SeatReport `json:"seats"`              // of this run alone
	Notices  []string           `json:"notices,omitempty"`
	Errors   []string           `json:"errors,omitempty"` // why it is incomplete
	Next     string             `json:"next,omitempty"`

	adversarial bool
	unchaired   bool // the answer that is missing is that of a moderator or critic whom the user named
}

// Summary is what a list of sessions says of each.
type Summary struct {
	ID      string `json:"id"` // empty if no session was saved
	Kind    string `json:"kind"`
	Topic   string `json:"topic"`
	Task    string `json:"task"`
	Status  string `json:"status"`
	Verdict string `json:"verdict,omitempty"` // of a complete quorum or plan
	Time    string `json:"time,omitempty"`    // when it began
}

// The statuses of a panel.
const (
	Complete   = "complete"
	Incomplete = "incomplete"
	Running    = "running" // in another process
	Blocked    = "blocked" // by a credential
	DryRun     = "dry_run"
	Damaged    = "damaged" // only in a list
	Newer      = "newer"   // a later version saved it
)

// The verdicts of a quorum, and of a plan.
const (
	Clean    = "clean"
	Concern  = "concern"
	Split    = "split"
	Unclear  = "unclear"
	NoQuorum = "no_quorum"
	Refuted  = "refuted"

	Approved   = "approved"
	Unapproved = "unapproved"
)

// Voice says who gave an answer, or why there is none.
type Voice struct {
	Model   string          `json:"model"`
	ModelID string          `json:"model_id,omitempty"`
	Role    string          `json:"role"`
	Seconds float64         `json:"seconds"`
	Usage   *backends.Usage `json:"usage"`
	Blind   bool            `json:"images_withheld,omitempty"` // its route takes no images
	Error   string          `json:"error,omitempty"`
}

func (v *Voice) voice() *Voice { return v }

// Answer is what a seat said in prose.
type Answer struct {
	Voice
	Text string `json:"text"`
}

// Err returns the outcome as an error, or nil. A quorum answers a question, and is a gate only under the adversarial check.
func (r *Result) Err() error {
	switch {
	case r.Status == DryRun:
		return nil
	case r.Status == Blocked:
		return fault.NotPassed.Silent()
	case r.Status != Complete:
		return fault.Undecided.Errorf("the %s is incomplete: %s", r.Kind, strings.Join(r.Errors, " | "))
	case r.Kind == KindPlan && r.Verdict != Approved:
		return fault.NotPassed.Silent()
	case !r.adversarial || r.Verdict == Clean:
		return nil
	case r.Verdict == Refuted || r.Verdict == Concern || r.Verdict == Split:
		return fault.NotPassed.Silent()
	}
	return fault.Undecided.Silent()
}

// Only narrows a brainstorm to one round, or a plan to one version.
func (r *Result) Only(n int) error {
	switch count := len(r.Rounds) + len(r.Versions); {
	case n < 1 || n > count:
		return fault.Usage.Errorf("session %s has no round %d; it has %d", r.ID, n, count)
	case r.Kind == KindPlan:
		r.Versions, r.Plan = r.Versions[n-1:n], r.Versions[n-1].Text
	default:
		r.Rounds, r.Synthesis = r.Rounds[n-1:n], nil
	}
	return nil
}
