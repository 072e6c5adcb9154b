package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"gitreview/internal/fault"
	"gitreview/internal/jobs"
	"gitreview/internal/qa"
	"gitreview/internal/qa/backend"
	"gitreview/internal/qa/report"
	"gitreview/internal/qa/suite"
	"gitreview/internal/view"
)

func qaFormats() []string { return []string{"text", "json", "junit"} }

func qaCommand() *command {
	return &command{
		name: "qa", args: "[DIR] [FILE.md...]", summary: "run a project's test suites against its site, bot or backend",
		about: "Suites are docs/tests/suites/*.md in DIR. It runs the project's own code: the command in docs/tests/qa.toml, or what a tester chooses.",
		flags: append([]cli.Flag{
			&cli.StringFlag{Name: "kind", Usage: "the `KIND` of system: web, bot or backend", DefaultText: "that of qa.toml"},
			&cli.StringFlag{Name: "config", Usage: "read the set-up from `FILE`", DefaultText: suite.SetupFile},
			&cli.StringSliceFlag{Name: "suites", Usage: "read the suites at `PATH`: a file, directory or pattern; repeat it", DefaultText: suite.SuitesDir},
			&cli.StringFlag{Name: "case", Usage: "run only the cases with `TEXT` in their title"},
			&cli.IntFlag{Name: "max-cases", Usage: "run only the first `N` cases", DefaultText: "all"},
			switchFlag("dry-run", "read the suites and say what would start, and run nothing"),
			switchFlag("report-only", "exit 0 though a case failed; a blocked one still exits 3"),
			&cli.StringFlag{Name: "format", Usage: "print the result as `FORMAT`: " + strings.Join(qaFormats(), ", "), DefaultText: "text"},
			&cli.StringFlag{Name: "junit", Usage: "also write JUnit XML to `FILE`"},
			&cli.StringFlag{Name: "screenshots", Usage: "for web: save the screenshots of failures in `DIR`", DefaultText: "the state directory"},
			&cli.StringSliceFlag{Name: "model", Aliases: []string{"m"}, Usage: "for a backend: have `MODEL` test it: claude or codex, with or without :MODEL"},
			&cli.StringSliceFlag{Name: "effort", Usage: "for a backend: how hard the tester thinks, as a `LEVEL`"},
			switchFlag("allow-exec", "for a backend: let the tester run commands, without asking"),
			switchFlag("in-place", "for a backend: test in this checkout, which must be clean, and not in a copy"),
		}, jobFlags()...),
		maxArgs: -1, run: runQA,
	}
}

func runQA(c *call) error {
	req, err := c.qaRequest()
	if err != nil {
		return err
	}
	// Until there is a result the file says so, and an earlier pass cannot be taken for this run's.
	if err := c.saveJUnit(report.OfFailure("the run did not finish")); err != nil {
		return err
	}
	result, err := qa.Run(c.ctx, req)
	if none, ok := errors.AsType[*suite.NoCases](err); ok {
		_, _ = fmt.Fprintf(c.Stderr, "A case to copy:\n\n%s\n", suite.Example(none.Kind))
	}
	asJUnit := c.flags.String("format") == "junit"
	if err != nil {
		if result = report.OfFailure(errorLine(err)); asJUnit {
			err = errors.Join(err, c.printJUnit(result))
		}
		return errors.Join(err, c.saveJUnit(result))
	}
	if asJUnit {
		err = c.printJUnit(result)
	} else {
		err = show(c, view.QA)(result, nil)
	}
	return cmp.Or(c.saveJUnit(result), err, result.Err(c.flags.Bool("report-only")))
}

func (c *call) qaRequest() (qa.Request, error) {
	req := qa.Request{
		Source: suite.Source{Setup: c.flags.String("config"), Suites: c.flags.StringSlice("suites"), Kind: c.flags.String("kind")},
		Options: backend.Options{
			Models: c.list("model"), Effort: c.list("effort"), InPlace: c.flags.Bool("in-place"), AllowExec: c.flags.Bool("allow-exec"),
			Confirm: c.agrees, Events: c.events(),
		},
		Task: c.flags.String("task"), Only: c.flags.String("case"), MaxCases: c.flags.Int("max-cases"),
		Screenshots: c.flags.String("screenshots"), DryRun: c.flags.Bool("dry-run"), Begun: jobs.Begun,
	}
	for _, arg := range c.flags.Args().Slice() {
		switch {
		case suite.IsMarkdown(arg):
			req.Suites = append(req.Suites, arg)
		case req.Dir != "":
			return req, fault.Usage.Errorf("two directories are named, %s and %s; give one", req.Dir, arg)
		default:
			req.Dir = arg
		}
	}
	return req, nil
}

func (c *call) printJUnit(r *report.Report) error {
	text, err := r.JUnit()
	if err != nil {
		return err
	}
	return c.print(func(io.Writer) string { return text })
}

func (c *call) saveJUnit(r *report.Report) error {
	name := c.flags.String("junit")
	if name == "" {
		return nil
	}
	if suite.IsMarkdown(name) || strings.EqualFold(filepath.Ext(name), ".toml") {
		return fault.Usage.Errorf("--junit could overwrite a suite or its set-up with %s; give it a file such as qa.xml", name)
	}
	text, err := r.JUnit()
	if err == nil {
		err = os.MkdirAll(filepath.Dir(name), 0o777)
	}
	if err == nil {
		err = os.WriteFile(name, []byte(text), 0o666)
	}
	if err != nil {
		return fault.Usage.Errorf("%w; give --junit a file that can be written", err)
	}
	return nil
}
