package mcp

import (
	"cmp"
	"context"

	"gitreview/internal/panel"
	"gitreview/internal/render"
	"gitreview/internal/view"
)

// Inquiry is what a panel is asked.
type Inquiry struct {
	Question string `json:"question" jsonschema:"All that the models need to know: they have not seen your conversation."`
	Change
	Images []string `json:"images,omitempty" jsonschema:"Absolute paths of images to show."`
	Board
	Place
}

type quorumInput struct {
	Inquiry
	Moderator   string `json:"moderator,omitempty" jsonschema:"PROVIDER or PROVIDER:MODEL. Default: one of the user's models."`
	Adversarial bool   `json:"adversarial_check,omitempty" jsonschema:"Try to refute a clean result. The outcome is then passed only if it stands."`
}

func ask(c *call, in Inquiry) *Result { return c.panel(panel.Ask, quorumInput{Inquiry: in}) }

func quorum(c *call, in quorumInput) *Result { return c.panel(panel.Quorum, in) }

func (c *call) panel(run func(context.Context, panel.Request) (*panel.Result, error), in quorumInput) *Result {
	scope, err := in.scope("")
	if err := cmp.Or(err, in.check()); err != nil {
		return failure(err)
	}
	result, err := run(c.ctx, panel.Request{
		Dir: in.Dir, Task: cmp.Or(in.Task, c.Task), Topic: in.Question, Scope: scope, Images: in.Images,
		Seating: panel.Seating{Models: in.Models, Moderator: in.Moderator}, Adversarial: in.Adversarial, Events: c.event,
	})
	if err != nil {
		return failure(err)
	}
	outcome := Done
	if in.Adversarial {
		outcome = Passed
	}
	return newResult(outcome, result, func(p *render.Page) { view.Panel(p, result) }, result.Err())
}
