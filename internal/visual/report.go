package visual

import (
	"slices"

	"gitreview/backends"
	"gitreview/internal/board"
	"gitreview/internal/fault"
	"gitreview/internal/picture"
	"gitreview/internal/visual/pixels"
	"gitreview/lenses"
)

// The verdicts. DryRun is none: a model would have been asked.
const (
	Keep        = "keep"
	Rollback    = "rollback"
	Repair      = "repair"
	HumanReview = "human_review"
	DryRun      = "dry_run"
)

// Report is a verdict, and all that it rests on.
type Report struct {
	V       int      `json:"v"`
	Verdict string   `json:"verdict"`
	Reasons []Reason `json:"reasons"` // the gravest first; none for Keep
	Doubts  []string `json:"doubts"`  // the pixel checks that were unsure, whoever settled that
	Checks  []string `json:"checks"`

	Image      *picture.Image     `json:"image"`
	Before     *picture.Image     `json:"before,omitempty"`
	Expect     string             `json:"expect,omitempty"`
	Difference *pixels.Difference `json:"difference,omitempty"`
	DiffImage  string             `json:"diff_image,omitempty"`

	IntentJudged *bool `json:"intent_judged,omitempty"` // nil if there is no intent

	Witness *Witness           `json:"witness"` // nil if no model looked
	Plan    *Plan              `json:"plan,omitempty"`
	Seats   []board.SeatReport `json:"seats"`
	Notices []string           `json:"notices,omitempty"`
}

// Reason is one thing that stands against keeping an image.
type Reason struct {
	Verdict string `json:"verdict"` // what it alone would give
	Source  string `json:"source"`  // a pixel check's name, "check:NAME" or "model"
	Text    string `json:"text"`
}

// Witness is a model's testimony.
type Witness struct {
	Model  string `json:"model"`
	Reused bool   `json:"reused"` // it was given in an earlier run
	lenses.Testimony
}

// Plan is what a dry run would have sent.
type Plan struct {
	Model  string         `json:"model"`
	Route  backends.Route `json:"route"`
	Images []string       `json:"images"`
	Bytes  int            `json:"text_bytes"`
}

func (r *Report) add(verdict, source, text string) {
	if reason := (Reason{verdict, source, text}); !slices.Contains(r.Reasons, reason) {
		r.Reasons = append(r.Reasons, reason)
	}
}

// conclude takes the gravest reason for the verdict, so that nothing can outvote an objection.
func (r *Report) conclude() {
	order := []string{Rollback, Repair, HumanReview}
	slices.SortStableFunc(r.Reasons, func(a, b Reason) int { return slices.Index(order, a.Verdict) - slices.Index(order, b.Verdict) })
	switch {
	case len(r.Reasons) > 0:
		r.Verdict = r.Reasons[0].Verdict
	case r.Plan != nil:
		r.Verdict = DryRun
	default:
		r.Verdict = Keep
	}
}

// Err returns the outcome as an error with no text, since the report says why; or nil.
func (r *Report) Err() error {
	switch r.Verdict {
	case Keep, DryRun:
		return nil
	case Rollback, Repair:
		return fault.NotPassed.Silent()
	}
	return fault.Undecided.Silent()
}
