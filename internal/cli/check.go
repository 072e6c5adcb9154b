package cli

import (
	"cmp"

	"github.com/urfave/cli/v2"

	"gitreview/internal/fault"
	"gitreview/internal/format"
	"gitreview/internal/render"
	"gitreview/internal/ship"
	"gitreview/internal/view"
)

func checkCommand() *command {
	return &command{
		name: "check", args: "[TASK]", maxArgs: 1, values: tasks(), summary: "decide whether this branch may ship",
		about: "Every file between the base and HEAD must be covered, and no blocker open. It calls no model and writes nothing.",
		flags: append([]cli.Flag{
			&cli.StringFlag{Name: "base", Usage: "compare with `REF` (default: the default branch; on it, its upstream)"},
			&cli.IntFlag{Name: "min-roles", Usage: "demand `N` roles for every file", DefaultText: "the policy's"},
			&cli.IntFlag{Name: "min-models", Usage: "demand `N` models for every file", DefaultText: "the policy's"},
			&cli.IntFlag{Name: "min-iter", Usage: "demand `N` iterations, or completed reviews, of the task", DefaultText: "1 for a named task"},
			&cli.IntFlag{Name: "max-dismissed", Usage: "allow at most `N` dismissed findings", DefaultText: "any number"},
			formatFlag(),
		}, pullFlags("check")...),
		run: runCheck,
	}
}

func runCheck(c *call) error {
	for _, name := range []string{"min-roles", "min-models", "min-iter", "max-dismissed"} {
		if c.flags.Int(name) < 0 {
			return fault.Usage.Errorf("--%s is negative; give 0 or more", name)
		}
	}
	req := ship.Request{Base: c.flags.String("base"), MinRoles: c.flags.Int("min-roles"), MinModels: c.flags.Int("min-models"), MinIter: c.flags.Int("min-iter")}
	if c.flags.IsSet("base") && req.Base == "" {
		return fault.Usage.Errorf("--base is empty; give it a branch or commit")
	}
	if c.flags.IsSet("max-dismissed") {
		req.MaxDismissed = new(c.flags.Int("max-dismissed"))
	}
	w, err := c.workspaceFor(c.arg(0))
	if err != nil {
		return err
	}
	if pr, err := c.pullRequest(); err != nil {
		return err
	} else if pr.Name != "" {
		return c.checkPull(w, pr, req)
	}
	decision, err := ship.Check(w, req)
	if err != nil {
		return err
	}
	return cmp.Or(c.emitAs(format.OfCheck(decision), decision, func(p *render.Page) { view.Check(p, decision) }), decision.Err())
}

func statusCommand() *command {
	return &command{name: "status", summary: "say where the staged change stands, and the next step", run: inWorkspace(func(c *call, w *workspace) error {
		return show(c, view.Status)(ship.ReadStatus(w))
	})}
}

func logCommand() *command {
	return &command{name: "log", args: "[RANGE]", maxArgs: 1, values: refs(), summary: "list commits, and whether each was reviewed", run: inWorkspace(func(c *call, w *workspace) error {
		return show(c, view.Log)(ship.ReadLog(w, c.arg(0)))
	})}
}
