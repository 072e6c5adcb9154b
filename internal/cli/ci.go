package cli

import (
	"github.com/urfave/cli/v2"

	"gitreview/internal/fault"
	"gitreview/internal/render"
	"gitreview/internal/workflow"
)

func ciFlags() []cli.Flag {
	return []cli.Flag{
		switchFlag("ci", "write a GitHub workflow for a required check, and no hook"),
		&cli.StringFlag{Name: "action", Usage: "with --ci: build git-review from `OWNER/NAME@COMMIT` on GitHub", DefaultText: "where this program was installed from"},
	}
}

func installCI(c *call, w *workspace) error {
	if !c.flags.Bool("ci") {
		return fault.Usage.Errorf("--action is for the workflow; use it with --ci")
	}
	if c.flags.Bool("pre-push") {
		return fault.Usage.Errorf("--ci installs no hook; run git review install --pre-push by itself")
	}
	layout, err := w.Repo.WorkTree()
	if err != nil {
		return err
	}
	return show(c, func(p *render.Page, r workflow.Report) {
		p.Line("%s  %s", r.Path, r.Status)
		p.Line("It builds git-review from %s, which must be a copy that you trust, pushed to GitHub.", r.Action)
		p.Line("%s", p.In(render.Strong, `Commit it to the default branch, then make "git-review" a required check.`))
	})(workflow.Install(layout.Top, c.flags.String("action"), c.Source))
}
