package cli

import (
	"cmp"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"gitreview/internal/fault"
	"gitreview/internal/view"
	"gitreview/internal/visual"
	"gitreview/internal/visual/pixels"
)

func visualCommand() *command {
	return &command{
		name: "visual", args: "IMAGE", maxArgs: 1, summary: "judge a screenshot, with the verdict keep, rollback, repair or human_review",
		about: "Pixel checks run first, then a model is heard as a witness. Exit codes: 0 keep, 1 rollback or repair, 3 human_review.",
		flags: slices.Concat([]cli.Flag{
			&cli.StringFlag{Name: "intent", Usage: "what the image should show, as `TEXT`"},
			&cli.StringFlag{Name: "before", Usage: "compare it with the earlier `IMAGE`"},
			&cli.StringFlag{Name: "expect", Usage: "with --before: the `KIND` of change: " + strings.Join(pixels.Expectations(), ", ")},
			&cli.StringFlag{Name: "diff-image", Usage: "with --before: draw what changed in `FILE`, a PNG"},
			&cli.StringSliceFlag{Name: "check", Usage: "also apply .review/visual/`NAME`.toml; repeat it, or use commas"},
			&cli.StringFlag{Name: "prompt", Usage: "add `TEXT` to the instructions"},
			switchFlag("offline", "judge by pixels alone"),
			switchFlag("fresh", "ask again, even about an image that was judged before"),
			dryRunFlag(),
		}, slices.DeleteFunc(boardFlags("m"), func(f cli.Flag) bool { return f.Names()[0] == "preset" || f.Names()[0] == "pool" })),
		run: runVisual,
		sub: []*command{{
			name: "trust", args: "[NAME...]", maxArgs: -1, summary: "allow a check's command, as it is now; with no name, list the checks",
			flags: []cli.Flag{switchFlag("revoke", "take the trust back")},
			run: func(c *call) error {
				return show(c, view.VisualChecks)(visual.Trust(".", c.flags.Args().Slice(), c.flags.Bool("revoke")))
			},
		}},
	}
}

func visualFlag() cli.Flag {
	return &cli.StringSliceFlag{Name: "visual", Usage: "show the models `IMAGE`, a PNG, JPEG or WebP; repeat it for more"}
}

func runVisual(c *call) error {
	// An unset variable in a script must not switch a check off.
	for _, name := range []string{"before", "expect", "check"} {
		if c.flags.IsSet(name) && (name == "check" && len(c.list(name)) == 0 || strings.TrimSpace(c.flags.String(name)) == "") {
			return fault.Usage.Errorf("--%s is empty; give it a value", name)
		}
	}
	report, err := visual.Run(c.ctx, visual.Request{
		Task: c.flags.String("task"), Image: c.arg(0), Before: c.flags.String("before"), Expect: c.flags.String("expect"),
		Intent: c.flags.String("intent"), Prompt: c.flags.String("prompt"), Checks: c.list("check"), DiffImage: c.flags.String("diff-image"),
		Models: c.list("model"), Effort: c.list("effort"),
		Offline: c.flags.Bool("offline"), Fresh: c.flags.Bool("fresh"), DryRun: c.flags.Bool("dry-run"), Events: c.events(),
	})
	if err != nil {
		return err
	}
	return cmp.Or(show(c, view.Visual)(report, nil), report.Err())
}
