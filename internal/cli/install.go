package cli

import (
	"cmp"
	"errors"
	"os"
	"strings"

	"gitreview/hooks"
	"gitreview/internal/pushgate"
	"gitreview/internal/render"
)

func installCommand() *command {
	return &command{
		name: "install", summary: "install the commit gate: hooks that make a commit need its review",
		about: "A hook that is there already keeps running, first. Where a hook manager owns the hooks, this prints the lines to add and exits 4.",
		flags: append(ciFlags(), switchFlag("pre-push", "also check what is pushed, and sync its records")),
		run:   runInstall,
	}
}

func uninstallCommand() *command {
	return &command{name: "uninstall", summary: "remove the commit gate, and put earlier hooks back", anySettings: true, run: func(c *call) error {
		report, err := hooks.Uninstall(".")
		return c.showHooks(report, err, "The gate is off. The notes stay.")
	}}
}

func runInstall(c *call) error {
	if c.flags.Bool("ci") || c.flags.IsSet("action") {
		return inWorkspace(installCI)(c)
	}
	binary, err := os.Executable()
	if err != nil {
		return err
	}
	options := hooks.Options{Binary: binary}
	if c.flags.Bool("pre-push") {
		options.Extra = []string{pushgate.Name}
	}
	report, err := hooks.Install(".", options)
	managed, ok := errors.AsType[*hooks.ManagedError](err)
	if !ok {
		return c.showHooks(report, err, "The gate is live: a commit now needs its review, git review --staged.")
	}
	result := struct {
		V int `json:"v"`
		*hooks.ManagedError
	}{1, managed}
	return cmp.Or(c.emit(result, func(p *render.Page) {
		for line := range strings.Lines(managed.Instructions()) {
			p.Line("%s", strings.TrimSuffix(line, "\n"))
		}
	}), err)
}

func (c *call) showHooks(report hooks.Report, err error, closing string) error {
	if err != nil {
		return err
	}
	result := struct {
		V int `json:"v"`
		hooks.Report
	}{1, report}
	return c.emit(result, func(p *render.Page) {
		for _, h := range report.Hooks {
			p.Line("%-10s  %s  %s", h.Name, h.Action, h.Detail)
			if h.Action == hooks.Left {
				closing = "The gate may still run: see above."
			}
		}
		p.Line("%s", p.In(render.Strong, "%s", closing))
	})
}
