package cli

import (
	"cmp"
	"slices"

	"github.com/urfave/cli/v2"

	"gitreview/internal/loop"
	"gitreview/internal/view"
)

func loopCommand() *command {
	// A loop that asks no model could never end clean.
	flags := slices.DeleteFunc(reviewFlags("m"), func(f cli.Flag) bool { return f.Names()[0] == "dry-run" || f.Names()[0] == "offline" })
	return &command{
		name: "loop", args: "--fixer NAME | --fixer-command CMD [-- PATHS]", summary: "review, have a fixer mend the blockers, and review again until clean",
		about: "It checkpoints what is staged, or with nothing staged starts from the branch. The fixer works in a copy, and other work in the checkout is left as it is.",
		flags: append([]cli.Flag{
			&cli.StringFlag{Name: "fixer", Usage: "have `AGENT` edit: claude or codex, with or without :MODEL"},
			&cli.StringFlag{Name: "fixer-command", Usage: "have the shell line `CMD` edit; it reads the findings as JSON on stdin"},
			&cli.StringFlag{Name: "verify", Usage: "keep a round, and end clean, only if the shell line `CMD` passes"},
			&cli.IntFlag{Name: "max-rounds", Value: loop.DefaultRounds, Usage: "ask the fixer at most `N` times"},
			&cli.StringSliceFlag{Name: "message", KeepSpace: true, Usage: "use `MSG` as the first checkpoint's message"},
		}, flags...),
		paths: true, run: runLoop,
		basis: func(c *call, w *workspace) (string, error) { return loop.Basis(w, c.paths) },
	}
}

func runLoop(c *call) error {
	result, err := loop.Run(c.ctx, loop.Request{
		Dir: ".", Task: c.flags.String("task"), Review: c.request(), Message: c.message(),
		Fixer: c.flags.String("fixer"), Command: c.flags.String("fixer-command"), Verify: c.flags.String("verify"), MaxRounds: c.flags.Int("max-rounds"),
	})
	if result == nil {
		return err
	}
	if result.Start != nil {
		c.trim(result.Start.Report)
	}
	for _, round := range result.Rounds {
		if round.Review != nil {
			c.trim(round.Review.Report)
		}
	}
	return cmp.Or(show(c, view.Loop)(result, nil), err)
}
