package cli

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"gitreview/internal/checkpoint"
	"gitreview/internal/fault"
	"gitreview/internal/render"
	"gitreview/internal/view"
)

func checkpointCommand() *command {
	return &command{
		name: "checkpoint", args: "[-m MSG] [-- PATHS]", summary: "review what is staged and commit it as a step of a fix loop",
		about: "Open blockers do not stop a checkpoint; a credential does. With paths, it takes only what is staged of those.",
		flags: append([]cli.Flag{messageFlag(), visualFlag()}, reviewFlags()...), paths: true, run: inWorkspace(runCheckpoint), basis: checkpointBasis,
		sub: []*command{
			{name: "list", summary: "list the task's checkpoints", run: inWorkspace(func(c *call, w *workspace) error {
				return show(c, view.Checkpoints)(checkpoint.List(w))
			})},
			{name: "undo", summary: "take back the latest checkpoint, and leave its changes staged", run: inWorkspace(func(c *call, w *workspace) error {
				return show(c, view.Undone)(checkpoint.Undo(w))
			})},
			{
				name: "restore", args: "[N] [-- PATHS]", maxArgs: 1, summary: "put the task's files back as they were at a checkpoint, after saving them",
				about: "N is a number from git review checkpoint list; by default, the latest.",
				flags: []cli.Flag{switchFlag("dry-run", "say what would be restored, and change nothing")}, paths: true, run: inWorkspace(runRestore),
			},
			{name: "squash", args: "-m MSG", summary: "fold the latest run of checkpoints into one ordinary commit, through the gate", flags: []cli.Flag{messageFlag()}, run: inWorkspace(runSquash)},
		},
	}
}

func messageFlag() cli.Flag {
	return &cli.StringSliceFlag{Name: "message", Aliases: []string{"m"}, KeepSpace: true, Usage: "use `MSG` as the commit's message; repeat it for more paragraphs"}
}

func (c *call) message() string { return strings.Join(c.flags.StringSlice("message"), "\n\n") }

func runCheckpoint(c *call, w *workspace) error {
	made, err := checkpoint.Make(c.ctx, w, c.message(), c.request())
	if made == nil {
		return err
	}
	c.trim(made.Report)
	return cmp.Or(c.emit(made, func(p *render.Page) { view.Made(p, made, c.flags.Bool("all")) }), err)
}

func runRestore(c *call, w *workspace) error {
	n, err := strconv.Atoi(c.arg(0))
	if c.arg(0) != "" && (err != nil || n < 1) {
		return fault.Usage.Errorf("%q is not a checkpoint's number; see git review checkpoint list, and put paths after --", c.arg(0))
	}
	return show(c, view.Restored)(checkpoint.Restore(w, n, c.paths, c.flags.Bool("dry-run")))
}

func runSquash(c *call, w *workspace) error {
	squashed, err := checkpoint.Squash(c.ctx, w, c.message(), c.Stderr)
	if squashed == nil {
		return err
	}
	return cmp.Or(show(c, view.Squashed)(squashed, nil), err)
}
