package panel

import (
	"context"
	"slices"
)

// callRoll fixes whom a question goes to: every usable model, or every one that -m names, usable or not.
// A resumed session keeps its roll, but for -m, which replaces those that have not answered.
func (r *run) callRoll(ctx context.Context) error {
	if r.Roll != nil && len(r.req.Models) == 0 {
		return nil
	}
	models, err := r.board.Models(ctx)
	if len(r.Seating.Models) > 0 {
		models = r.board.Named()
	} else if r.Seating.Pool > 0 {
		models = models[:min(len(models), r.Seating.Pool)]
	}
	r.Roll = slices.DeleteFunc(r.Roll, func(name string) bool {
		_, answered := r.session.answer(question(name).key())
		return !answered
	})
	for _, m := range models {
		if !slices.Contains(r.Roll, m.Name) {
			r.Roll = append(r.Roll, m.Name)
		}
	}
	return err
}

// question is one model's own call. Every other model is answering already, so none stands in for it.
func question(model string) call { return call{purpose: KindAsk, role: KindAsk, round: 1, own: model} }

func (r *run) ask(ctx context.Context) (whole bool) {
	var calls []call
	for _, model := range r.Roll {
		calls = append(calls, question(model))
	}
	r.result.Answers, whole = convene[Answer](ctx, r, calls...)
	return whole
}
