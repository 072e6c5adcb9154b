// Package qa owns a run of a project's QA suites: reading them, handing the cases to the runner of their kind, and
// recording the outcome under the task. A run earns no coverage and decides no gate.
package qa

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"gitreview/backends/agent"
	"gitreview/internal/board"
	"gitreview/internal/calllog"
	"gitreview/internal/config"
	"gitreview/internal/fault"
	"gitreview/internal/proc"
	"gitreview/internal/qa/backend"
	"gitreview/internal/qa/bot"
	"gitreview/internal/qa/report"
	"gitreview/internal/qa/suite"
	"gitreview/internal/qa/sut"
	"gitreview/internal/qa/web"
	"gitreview/internal/render"
)

// Request is a run as the user asked for it.
type Request struct {
	suite.Source // an empty Dir is the current directory if that has suites, else the top of the repository
	backend.Options

	Task        string
	Only        string // run the cases whose title holds this
	MaxCases    int    // 0 for all
	Screenshots string // a directory
	DryRun      bool
	Begun       func() // is called once all that the user gave has been accepted
}

// Run runs the suites. With a report there is no error: whatever stopped the run is in the report.
func Run(ctx context.Context, req Request) (*report.Report, error) {
	began, id := time.Now(), strings.ToLower(rand.Text()[:12])
	p, err := openProject(req.Dir, req.Task)
	if err != nil {
		return nil, err
	}
	defer p.close()
	req.Dir = p.named
	plan, err := suite.Load(req.Source)
	if err != nil {
		return nil, err
	}
	stage := sut.Stage{Dir: p.dir, Report: report.New(p.task, plan), Say: req.say}
	if stage.Cases, err = req.choose(stage.Report.Cases); err != nil {
		return nil, err
	}
	if len(plan.Empty) > 0 {
		req.say("no case in %s", render.Some(plan.Empty, 5))
	}
	if req.DryRun {
		req.rehearse(plan, stage.Cases)
		stage.Report.Close(nil, time.Since(began))
		return stage.Report, nil
	}
	run, err := req.runner(ctx, p, plan, id)
	if err != nil {
		return nil, err
	}
	if stage.Env, err = environment(p.dir); err != nil {
		return nil, err
	}
	done := 0
	stage.Done = func(c *report.Case) {
		done++
		req.say("%d/%d %s %s", done, len(stage.Cases), c.Status, c.Title)
	}
	req.Begun()
	record := p.newRecord(id)
	if err = run(stage); err != nil {
		err = cmp.Or(context.Cause(ctx), err)
	}
	stage.Report.Close(err, time.Since(began))
	if err := p.record(record, stage.Report); err != nil {
		req.say("this run is not recorded under a task: %v", err)
	}
	return stage.Report, nil
}

func (req Request) say(format string, args ...any) {
	req.Events(board.Event{Kind: board.Notice, Text: fmt.Sprintf(format, args...)})
}

// choose returns the cases to run, and marks the rest.
func (req Request) choose(all []*report.Case) (chosen []*report.Case, err error) {
	if req.MaxCases < 0 {
		return nil, fault.Usage.Errorf("--max-cases is %d; make it 1 or more, or leave it out to run every case", req.MaxCases)
	}
	for _, c := range all {
		switch {
		case !strings.Contains(suite.Fold(c.Title), suite.Fold(req.Only)):
			c.Status, c.Reason = report.NotRun, "left out by --case"
		case req.MaxCases > 0 && len(chosen) == req.MaxCases:
			c.Status, c.Reason = report.NotRun, fmt.Sprintf("left out by --max-cases %d", req.MaxCases)
		default:
			chosen = append(chosen, c)
		}
	}
	if len(chosen) == 0 {
		return nil, fault.Usage.Errorf("no case has %q in its title; list them with --dry-run", req.Only)
	}
	return chosen, nil
}

// rehearse tells what a run would start, and gives each case its steps as they were read.
func (req Request) rehearse(plan suite.Plan, cases []*report.Case) {
	switch {
	case plan.Kind == suite.Backend:
		req.say("would have claude or codex run commands")
	case plan.Kind == suite.Bot:
		req.say("would start the project's bot: %s", sut.Spell(plan.Bot.Command))
	case plan.Web.Command.Given():
		req.say("would start the project's server: %s", sut.Spell(plan.Web.Command))
	default:
		req.say("would test what already runs at %s", plan.Web.BaseURL)
	}
	for _, c := range cases {
		c.Status, c.Reason = report.NotRun, "left out by --dry-run"
		for _, step := range c.Spec.Steps {
			c.Prove("%s", step)
		}
	}
}

// runner returns what runs cases of the plan's kind.
func (req Request) runner(ctx context.Context, p *project, plan suite.Plan, id string) (func(sut.Stage) error, error) {
	switch {
	case plan.Kind == suite.Bot:
		return func(s sut.Stage) error { return bot.Run(ctx, s, plan.Bot) }, nil
	case plan.Kind == suite.Web:
		root := filepath.Join(config.StateDir(), "screenshots")
		calllog.PruneIn(root, os.RemoveAll)
		o := web.Options{Browser: p.user.Browser, Screenshots: cmp.Or(req.Screenshots, filepath.Join(root, id))}
		return func(s sut.Stage) error { return web.Run(ctx, s, plan.Web, o) }, nil
	case p.work == nil:
		return nil, fault.Usage.Errorf("backend cases run in a copy of a repository, and %s is in none; run git init there", p.named)
	}
	tester, err := backend.Prepare(ctx, p.work, p.task, req.Options)
	return func(s sut.Stage) error { return tester.Run(ctx, s, plan.Backend) }, err
}

// environment is ours, for the project's program: with no key of a model, no token of a bot, and nothing that leads
// git to the index of a commit in progress.
func environment(dir string) ([]string, error) {
	b, err := board.Load()
	if err != nil {
		return nil, err
	}
	env := agent.WithoutKeys(proc.WithoutRepository(os.Environ()), b.KeyVariables())
	return proc.Set(proc.Unset(env, proc.BotTokens(env)...), "PWD="+dir), nil
}
