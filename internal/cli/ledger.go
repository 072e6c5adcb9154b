package cli

import (
	"github.com/urfave/cli/v2"

	"gitreview/gate"
	"gitreview/internal/ledger"
	"gitreview/internal/view"
)

func showCommand() *command {
	return &command{
		name: "show", args: "[ID]", maxArgs: 1, values: findings(), summary: "show a finding, or the record of a diff or commit",
		about: "With no id: the staged change's record, else that of the task's latest iteration.",
		run:   inWorkspace(func(c *call, w *workspace) error { return show(c, view.Shown)(ledger.Show(w, c.arg(0))) }),
	}
}

func taskCommand() *command {
	return &command{
		name: "task", args: "[CODE]", maxArgs: 1, values: tasks(), summary: "list a task's iterations (completed reviews) and panels",
		flags: []cli.Flag{
			&cli.IntFlag{Name: "detail", Usage: "show iteration `N` in full, with its transcripts", DefaultText: "none"},
			switchFlag("all", "list every iteration, not only the latest hundred or so"),
		},
		run: func(c *call) error {
			w, err := c.workspaceFor(c.arg(0))
			if err != nil {
				return err
			}
			return show(c, view.Task)(ledger.ReadTask(w, c.flags.Bool("all"), c.flags.Int("detail")))
		},
	}
}

func dismissCommand() *command {
	return decisionCommand(gate.Dismiss, "ID... --reason TEXT", "close findings that are wrong or accepted", findings(gate.Open))
}

func reopenCommand() *command {
	return decisionCommand(gate.Reopen, "ID...", "open closed findings again", findings(gate.Dismissed, gate.Fixed, gate.Refuted))
}

func decisionCommand(action, args, summary string, ids *values) *command {
	return &command{
		name: action, args: args, maxArgs: -1, values: ids, summary: summary,
		flags: []cli.Flag{&cli.StringFlag{Name: "reason", Usage: "say why, as `TEXT`; the models and check are told"}},
		run: inWorkspace(func(c *call, w *workspace) error {
			via := ledger.ViaScript
			if c.interactive() {
				via = ledger.ViaTerminal
			}
			return show(c, view.Decided)(ledger.Decide(w, action, c.flags.Args().Slice(), c.flags.String("reason"), via))
		}),
	}
}
