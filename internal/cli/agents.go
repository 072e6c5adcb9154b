package cli

import (
	"cmp"
	"io"
	"strings"

	"github.com/urfave/cli/v2"

	"gitreview/gate"
	"gitreview/internal/fault"
	"gitreview/internal/mcp"
	"gitreview/internal/render"
	"gitreview/internal/skill"
)

func mcpCommand() *command {
	return &command{
		name: "mcp", summary: "serve coding agents over the Model Context Protocol, on stdin and stdout", anySettings: true,
		about: "--timeout limits each tool call, and --task is the task of calls that name none.",
		run: func(c *call) error {
			c.emitted = true // stdout is the protocol's alone
			return c.server().Serve(c.unlimited, c.Stdin, c.Stdout)
		},
		sub: []*command{{name: "call", args: "TOOL [JSON|-]", maxArgs: 2, summary: "run one tool, and print what an agent would get", anySettings: true, run: runTool}},
	}
}

func (c *call) server() *mcp.Server {
	return &mcp.Server{Version: c.Version, Task: c.flags.String("task"), Limit: cmp.Or(c.flags.Duration("timeout"), longest)}
}

func runTool(c *call) (err error) {
	arguments := []byte(c.arg(1))
	if c.arg(1) == "-" {
		if arguments, err = io.ReadAll(io.LimitReader(c.Stdin, gate.MaxText)); err != nil {
			return fault.Usage.Errorf("read stdin: %w; give the JSON in place of -", err)
		}
	}
	result, err := c.server().Call(c.unlimited, c.arg(0), arguments, c.Stderr)
	if err != nil {
		return err
	}
	return cmp.Or(c.emit(result, func(p *render.Page) { p.Prose(0, render.Plain, "", result.Text) }), result.Err())
}

func installSkillCommand() *command {
	return &command{
		name: "install-skill", args: "[AGENT...]", maxArgs: -1, values: oneOf(skill.Agents()...), summary: "teach coding agents to use git review", anySettings: true,
		about: "The agents are " + strings.Join(skill.Agents(), ", ") + "; by default, all of them. A file that is not ours, or was edited, is never overwritten.",
		flags: []cli.Flag{switchFlag("project", "install it in this repository, not in your home")},
		run:   runInstallSkill,
	}
}

func runInstallSkill(c *call) error {
	var project string
	if c.flags.Bool("project") {
		w, err := c.workspace()
		if err != nil {
			return err
		}
		layout, err := w.Repo.WorkTree()
		if err != nil {
			return err
		}
		project = layout.Top
	}
	installed, err := skill.Install(c.flags.Args().Slice(), project)
	if installed == nil {
		return err
	}
	return cmp.Or(c.emit(installed, func(p *render.Page) {
		for _, f := range installed.Files {
			p.Line("%-9s  %s  (%s)", f.State, p.In(render.Code, "%s", f.Path), strings.Join(f.Agents, ", "))
		}
	}), err)
}
