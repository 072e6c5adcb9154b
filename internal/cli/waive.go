package cli

import (
	"cmp"

	"github.com/urfave/cli/v2"

	"gitreview/internal/ship"
	"gitreview/internal/view"
)

func waiveCommand() *command {
	return &command{
		name: "waive", args: "--reason TEXT", summary: "let a change go unreviewed, as in an outage, where the policy allows it",
		about: "It is for exactly the present content: what is staged, or with nothing staged, the branch. It closes no blocker, and check shows it.",
		flags: []cli.Flag{
			&cli.StringFlag{Name: "reason", Usage: "say why, as `TEXT`"},
			&cli.StringFlag{Name: "base", Usage: "waive the branch since `REF`, whatever is staged"},
			switchFlag("staged", "waive what is staged, and never the branch"),
		},
		run: inWorkspace(func(c *call, w *workspace) error {
			waived, err := ship.Waive(w, c.flags.String("base"), c.flags.Bool("staged"), c.flags.String("reason"))
			if err != nil {
				return err
			}
			return cmp.Or(show(c, view.Waived)(waived, nil), waived.Err())
		}),
	}
}
