package cli

import (
	"io"
	"sync"

	"gitreview/internal/board"
	"gitreview/internal/commitgate"
	"gitreview/internal/fault"
	"gitreview/internal/pushgate"
	"gitreview/internal/render"
	"gitreview/internal/review"
	"gitreview/internal/view"
)

func hookCommand() *command {
	return &command{
		name: "hook", args: "NAME [ARGS]", maxArgs: -1, summary: "run the gate for a git hook: pre-commit, commit-msg or pre-push",
		about: "The hooks that git review install writes call this. So should those of a hook manager.", values: oneOf("pre-commit", "commit-msg", pushgate.Name),
		run: func(c *call) error { return runHook(c, c.arg(0), c.flags.Args().Tail()) },
	}
}

func runHook(c *call, name string, args []string) error {
	if c.limit(longest); name == pushgate.Name {
		return runPrePush(c, args)
	}
	// A review's progress would push a refusal off the first line, which is all that an editor shows.
	var held []string
	var mu sync.Mutex
	events := func(e board.Event) {
		mu.Lock()
		defer mu.Unlock()
		switch e.Kind {
		case board.Sending:
			held = append(held, e.Model+": sending to "+e.Text)
		case board.Notice:
			held = append(held, e.Text)
		}
	}
	if render.IsTerminal(c.Stderr) {
		events = c.events()
	}
	out, err := commitgate.Hook(c.ctx, name, review.Request{Events: events})
	c.quiet()
	if out.Review != nil {
		out.Review.Fold()
		out.Review.Answers = nil
	}
	if err != nil {
		c.complain(err)
		err = fault.KindOf(err).Silent()
	}
	out.Notes = append(held, out.Notes...)
	page := render.NewPage(c.Stderr)
	view.Gate(page, out, err != nil)
	_, _ = io.WriteString(c.Stderr, page.String())
	return err
}
