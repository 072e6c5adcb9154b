package cli

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"gitreview/internal/config"
	"gitreview/internal/fault"
	"gitreview/internal/panel"
	"gitreview/internal/render"
	"gitreview/internal/subject"
	"gitreview/internal/view"
)

func askCommand() *command {
	return panelCommand(panel.Ask, &command{name: "ask", args: "QUESTION|-", summary: "put a question to every model at once"})
}

func quorumCommand() *command {
	return panelCommand(panel.Quorum, &command{
		name: "quorum", args: "QUESTION|-", summary: "have several models answer with evidence, and a moderator weigh it",
		flags: []cli.Flag{moderatorFlag(), switchFlag("adversarial-check", "try to refute a clean result; exit 0 only if it stands")},
	})
}

func brainstormCommand() *command {
	return panelCommand(panel.Brainstorm, &command{
		name: "brainstorm", args: "TOPIC|-", summary: "explore a topic over several rounds",
		flags: []cli.Flag{
			moderatorFlag(),
			&cli.IntFlag{Name: "rounds", Usage: "hold at least `N` rounds", DefaultText: "3"},
			&cli.IntFlag{Name: "max-rounds", Usage: "hold at most `N` rounds", DefaultText: "8"},
		},
	})
}

func planCommand() *command {
	return panelCommand(panel.Plan, &command{
		name: "plan", args: "[GOAL|-]", summary: "have one model draft a plan and another criticise it; writes no code",
		flags: []cli.Flag{
			&cli.StringFlag{Name: "file", Usage: "start from the plan in `FILE`, or - for stdin; the file is not changed"},
			&cli.StringFlag{Name: "critic", Usage: "the `MODEL` that criticises", DefaultText: "the second on the board"},
			&cli.IntFlag{Name: "max-rounds", Usage: "give up after `N` critiques", DefaultText: "20"},
		},
	})
}

func moderatorFlag() cli.Flag {
	return &cli.StringFlag{Name: "moderator", Usage: "the `MODEL` that moderates", DefaultText: "the next on the board"}
}

func dryRunFlag() cli.Flag {
	return switchFlag("dry-run", "say what would be sent to whom, and send nothing")
}

// panelCommand adds to a command all that the panels share.
func panelCommand(convene func(context.Context, panel.Request) (*panel.Result, error), cmd *command) *command {
	cmd.args, cmd.maxArgs, cmd.paths, cmd.basis = cmd.args+" [-- PATHS]", -1, true, panelBasis
	cmd.about = "In a repository the models can read HEAD, or the tree of the change that a flag selects. A panel earns no coverage."
	cmd.flags = slices.Concat(cmd.flags, []cli.Flag{
		switchFlag("staged", "show the models what is staged"),
		switchFlag("diff", "show the models the uncommitted changes"),
		untrackedFlag(),
		&cli.StringFlag{Name: "base", Usage: "show the models the commits since the branch left `REF`"},
		&cli.StringFlag{Name: "rev", Usage: "show the models a commit, `REV`, or a range, A..B"},
		&cli.StringFlag{Name: "patch", Usage: "show the models a patch, `FILE` or - for stdin"},
		visualFlag(),
		&cli.StringFlag{Name: "prompt", Usage: "add `TEXT` to the instructions"},
		switchFlag("fresh", "start again, even if the same request was left unfinished"),
		dryRunFlag(),
	}, boardFlags("m"))
	cmd.run = func(c *call) error {
		req, err := c.panelRequest()
		if err == nil {
			err = c.readPanelInput(&req)
		}
		if err != nil {
			return err
		}
		return c.showPanel(convene(c.ctx, req))
	}
	return cmd
}

// panelRequest reads the flags that need no input.
func (c *call) panelRequest() (panel.Request, error) {
	for _, name := range []string{"rounds", "max-rounds"} {
		if c.flags.IsSet(name) && c.flags.Int(name) < 1 {
			return panel.Request{}, fault.Usage.Errorf("--%s is %d; make it 1 or more", name, c.flags.Int(name))
		}
	}
	return panel.Request{
		Task: c.flags.String("task"), Images: c.flags.StringSlice("visual"), Prompt: c.flags.String("prompt"),
		Seating: panel.Seating{
			Models: c.list("model"), Effort: c.list("effort"), Preset: c.flags.String("preset"), Pool: c.flags.Int("pool"),
			Moderator: cmp.Or(c.flags.String("moderator"), c.flags.String("critic")),
		},
		Adversarial: c.flags.Bool("adversarial-check"), Rounds: c.flags.Int("rounds"), MaxRounds: c.flags.Int("max-rounds"),
		Fresh: c.flags.Bool("fresh"), DryRun: c.flags.Bool("dry-run"), Events: c.events(), Confirm: c.confirm,
	}, nil
}

// readPanelInput reads the topic, the change and the plan.
func (c *call) readPanelInput(req *panel.Request) (err error) {
	req.Topic = strings.Join(c.flags.Args().Slice(), " ")
	file := c.flags.String("file")
	if len(slices.DeleteFunc([]string{req.Topic, file, c.flags.String("patch")}, func(s string) bool { return s != "-" })) > 1 {
		return fault.Usage.Errorf("- is given twice, and stdin can be read only once; give one of them as a file or an argument")
	}
	if req.Scope, err = c.panelScope(); err != nil {
		return err
	}
	switch {
	case req.Topic == "-":
		req.Topic, err = c.readText("-")
	case req.Topic == "" && req.Scope.Kind == "": // after --, a question may begin with a dash
		req.Topic, req.Scope.Paths = strings.Join(c.paths, " "), nil
	}
	if err == nil && req.Scope.Kind == "" && len(req.Scope.Paths) > 0 {
		err = fault.Usage.Errorf("paths after -- narrow a change; select one with --staged or --diff, or name the files in the question")
	}
	if err != nil || !c.flags.IsSet("file") {
		return err
	}
	if req.Draft, err = c.readText(file); err == nil && strings.TrimSpace(req.Draft) == "" {
		err = fault.Usage.Errorf("the plan in %s is empty; write one, or give the task without --file", file)
	}
	return err
}

func (c *call) panelScope() (scope subject.Scope, err error) {
	others := slices.ContainsFunc([]string{subject.Staged, subject.Branch, subject.Rev, subject.Patch}, c.flags.IsSet)
	switch diff, untracked := c.flags.Bool("diff"), c.flags.Bool("untracked"); {
	case diff && others:
		err = fault.Usage.Errorf("--diff and another flag each select a change; give one")
	case diff:
		scope = subject.Scope{Kind: subject.WorkTree, NewFiles: untracked}
	case untracked:
		err = fault.Usage.Errorf("--untracked needs the working tree; use it with --diff")
	default:
		scope, err = c.scope()
	}
	scope.Paths = c.paths
	return scope, err
}

// readText reads a file, or stdin for -, as people save it.
func (c *call) readText(name string) (string, error) {
	text, err := c.readInput(name, panel.MaxText)
	switch {
	case err != nil:
		return "", fault.Usage.Errorf("%w; give a text file, or - for stdin", err)
	case len(text) > panel.MaxText:
		if name == "-" {
			name = "stdin"
		}
		return "", fault.Usage.Errorf("%s is over the limit of 1 MiB; shorten it, or give a change with --patch", name)
	}
	return config.Text(text), nil
}

func panelBasis(c *call, w *workspace) (string, error) {
	if c.flags.IsSet(subject.Patch) {
		return w.Head()
	}
	scope, err := c.panelScope()
	switch {
	case err != nil:
		return "", err
	case scope.Kind == "":
		return w.Head()
	}
	s, err := w.Select(scope)
	if err != nil {
		return "", err
	}
	return s.From + s.Tree, nil
}

// showPanel prints a result, and gives its outcome. The text already says why one is incomplete.
func (c *call) showPanel(result *panel.Result, err error) error {
	if err != nil {
		return err
	}
	if err := c.emit(result, func(p *render.Page) { view.Panel(p, result) }); err != nil {
		return err
	}
	outcome := result.Err()
	if outcome != nil && !c.wantsJSON() {
		return fault.KindOf(outcome).Silent()
	}
	return outcome
}
