package cli

import (
	"io"
	"slices"

	"github.com/urfave/cli/v2"

	"gitreview/internal/fault"
	"gitreview/internal/panel"
	"gitreview/internal/render"
	"gitreview/internal/view"
)

func sessionsCommand() *command {
	list := func(c *call) error { return show(c, view.Sessions)(panel.List(c.flags.String("task"))) }
	return &command{
		name: "sessions", summary: "list, show and resume the panels saved on this machine", run: list,
		sub: []*command{
			{name: "list", summary: "list the sessions, newest first; with --task, only that task's", run: list},
			{
				name: "show", args: "ID", maxArgs: 1, values: sessionIDs(), summary: "show a session in full, by any unique prefix of its id", run: showSession,
				flags: []cli.Flag{
					&cli.IntFlag{Name: "round", Usage: "show only round `N`, or version N of a plan", DefaultText: "all"},
					switchFlag("plan", "print only the plan, as Markdown"),
				},
			},
			{
				name: "resume", args: "ID", maxArgs: 1, values: sessionIDs(), summary: "carry a session on, with the same code before it, and repeat no call", run: resumeSession,
				flags: slices.Concat([]cli.Flag{
					&cli.StringFlag{Name: "moderator", Aliases: []string{"critic"}, Usage: "the `MODEL` that moderates or criticises from now on"},
					&cli.IntFlag{Name: "max-rounds", Usage: "allow `N` rounds in all", DefaultText: "as before"},
					dryRunFlag(),
				}, boardFlags("m")),
				basis: func(*call, *workspace) (string, error) { return "", nil }, // the session holds its own grounding
			},
		},
	}
}

func showSession(c *call) error {
	result, err := panel.Read(c.arg(0))
	if err == nil && c.flags.IsSet("round") {
		err = result.Only(c.flags.Int("round"))
	}
	switch {
	case err != nil:
		return err
	case c.flags.Bool("plan") && result.Plan == "":
		return fault.Usage.Errorf("session %s holds no plan; leave --plan out", result.ID)
	case c.flags.Bool("plan") && !c.wantsJSON():
		return c.print(func(io.Writer) string { return render.Text(result.Plan) + "\n" })
	}
	return show(c, view.Session)(result, nil)
}

func resumeSession(c *call) error {
	req, err := c.panelRequest()
	if err != nil {
		return err
	}
	return c.showPanel(panel.Resume(c.ctx, c.arg(0), req))
}
