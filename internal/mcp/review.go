package mcp

import (
	"cmp"
	"strings"

	"gitreview/internal/checkpoint"
	"gitreview/internal/checks"
	"gitreview/internal/fault"
	"gitreview/internal/render"
	"gitreview/internal/review"
	"gitreview/internal/subject"
	"gitreview/internal/view"
)

type scopeKind string

// Change selects what to review.
type Change struct {
	Scope     scopeKind `json:"scope,omitempty" jsonschema:"staged: the index against HEAD. diff: all uncommitted edits. base: the branch's commits since it left ref. rev: the commit or A..B range in ref."`
	Ref       string    `json:"ref,omitempty" jsonschema:"For scope base or rev, such as main or HEAD."`
	Untracked bool      `json:"untracked,omitempty" jsonschema:"For scope diff: take in new files too."`
	Paths     []string  `json:"paths,omitempty" jsonschema:"Only these paths. The rest stay unreviewed."`
}

// scope checks the selection. With no kind named it has the one given.
func (c Change) scope(kind string) (s subject.Scope, err error) {
	s = subject.Scope{Kind: cmp.Or(string(c.Scope), kind), Ref: c.Ref, NewFiles: c.Untracked, Paths: c.Paths}
	switch named := s.Kind == subject.Branch || s.Kind == subject.Rev; {
	case named != (c.Ref != ""):
		err = fault.Usage.Errorf(`ref goes with scope "base" or "rev", and those need it; give both or neither`)
	case c.Untracked && s.Kind != subject.WorkTree:
		err = fault.Usage.Errorf(`untracked needs the working tree; use it with scope "diff"`)
	case s.Kind == "" && len(c.Paths) > 0:
		err = fault.Usage.Errorf("paths narrow a change; name one with scope")
	}
	return s, err
}

// Board says who is asked, and for how long the caller waits.
type Board struct {
	Models []string `json:"models,omitempty" jsonschema:"PROVIDER or PROVIDER:MODEL each. Leave it out to use the user's own."`
	Wait   *float64 `json:"wait_seconds,omitempty" jsonschema:"Run it as a background job, and wait only this long; then follow it with the job tool. Use this if your tool calls time out within minutes."`
}

func (b Board) waiting() *float64 { return b.Wait }

type reviewInput struct {
	Change
	Roles  []string `json:"roles,omitempty" jsonschema:"Exactly these roles, such as correctness, security, tests. Leave it out to seat those that the policy needs."`
	Intent string   `json:"intent,omitempty" jsonschema:"What the change is meant to do, for the intent role."`
	Prompt string   `json:"prompt,omitempty" jsonschema:"Added instructions. They are recorded, and make the models look again."`
	Images []string `json:"images,omitempty" jsonschema:"Paths of screenshots of the change running. They make the models look again."`
	Fresh  bool     `json:"fresh,omitempty" jsonschema:"Ask again, whatever was seen before."`
	DryRun bool     `json:"dry_run,omitempty" jsonschema:"Only say what would be sent to whom."`
	Board
	Place
}

func reviewChange(c *call, in reviewInput) *Result {
	scope, err := in.scope(subject.Staged)
	if err != nil {
		return failure(err)
	}
	return c.in(in.Place, func(w *subject.Workspace) *Result {
		for i, name := range in.Images {
			in.Images[i] = in.file(name)
		}
		var hooks strings.Builder
		report, err := review.Run(c.ctx, w, review.Request{
			Scope: scope, Models: in.Models, Roles: in.Roles, Intent: in.Intent, Prompt: in.Prompt, Fresh: in.Fresh, DryRun: in.DryRun,
			Images: in.Images, Events: c.event, Output: &hooks,
		})
		return reviewed(report, err).withHooks(hooks.String())
	})
}

func reviewed(report *review.Report, err error) *Result {
	if err != nil {
		return failure(err)
	}
	outcome, err := judge(report)
	return newResult(outcome, report, func(p *render.Page) { view.Review(p, report, false) }, err)
}

// judge trims a report and gives its outcome. Seats that found nothing, but are too few for the gate, are no pass.
func judge(report *review.Report) (outcome string, err error) {
	err = report.Err(review.Blockers)
	report.Fold()
	switch report.Answers = nil; {
	case report.Status == review.DryRun:
		return Done, nil
	case err == nil && !report.GatePassed:
		err = fault.Undecided.Errorf("these seats found no blocker, but the policy needs more")
	}
	return Passed, err
}

// withHooks adds the end of what the repository's hooks printed to a refusal.
func (r *Result) withHooks(output string) *Result {
	const most = 4 << 10
	if output = render.Text(checks.Mask("", output)); r.Outcome == Refused && output != "" {
		output = strings.ToValidUTF8(output[max(0, len(output)-most):], "")
		r.Text += "The repository's hooks printed:\n" + output
		r.set("hook_output", output)
	}
	return r
}

type checkpointInput struct {
	Message string   `json:"message,omitempty" jsonschema:"The commit's message."`
	Paths   []string `json:"paths,omitempty" jsonschema:"Take only what is staged of these paths. Give them if others share the checkout."`
	Board
	Place
}

func makeCheckpoint(c *call, in checkpointInput) *Result {
	return c.in(in.Place, func(w *subject.Workspace) *Result {
		var hooks strings.Builder
		made, err := checkpoint.Make(c.ctx, w, in.Message, review.Request{Scope: subject.Scope{Paths: in.Paths}, Models: in.Models, Events: c.event, Output: &hooks})
		if made == nil {
			return failure(err).withHooks(hooks.String())
		}
		outcome, open := judge(made.Report)
		if err == nil && open != nil {
			err = fault.KindOf(open).Errorf("the checkpoint was committed, with blockers open")
		}
		return newResult(outcome, made, func(p *render.Page) { view.Made(p, made, false) }, err).withHooks(hooks.String())
	})
}
