// Package backend runs cases in prose through a tester: an agent CLI that may run commands, under its own sandbox,
// in a copy of the working tree. The tester reports what it saw, and the verdicts are worked out here.
package backend

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"gitreview/backends"
	"gitreview/backends/agent"
	"gitreview/internal/board"
	"gitreview/internal/checks"
	"gitreview/internal/fault"
	"gitreview/internal/fspath"
	"gitreview/internal/qa/report"
	"gitreview/internal/qa/suite"
	"gitreview/internal/qa/sut"
	"gitreview/internal/subject"
	"gitreview/lenses"
)

// Options are the user's part of a run.
type Options struct {
	Models, Effort []string
	InPlace        bool
	AllowExec      bool
	Confirm        func(question string) bool // asks a person, if there is one
	Events         func(board.Event)
}

// Tester is a run that the user has agreed to.
type Tester struct {
	Options
	subject *subject.Subject
	board   *board.Board
}

// batch is how many cases one call gets. A failed call then costs no more than that, and no context has to hold a whole suite.
const batch = 10

// Prepare fixes the change to test and the tester, and gets the user's leave. It runs nothing of the project's.
func Prepare(ctx context.Context, w *subject.Workspace, task string, o Options) (t *Tester, err error) {
	t = &Tester{Options: o}
	if t.subject, err = w.Select(subject.Scope{Kind: subject.WorkTree, NewFiles: true}); err != nil {
		return nil, err
	}
	if err := admit(t.subject, o.InPlace); err != nil {
		return nil, err
	}
	if err := t.seat(ctx, task); err != nil {
		return nil, err
	}
	if !o.AllowExec && !o.Confirm(fmt.Sprintf("%s will run commands of its own choosing in %s. Go on?", t.board.Named()[0].Name, t.where())) {
		return nil, fault.Usage.Errorf("backend cases have a model run commands on this machine; give --allow-exec to let it")
	}
	return t, nil
}

// seat makes a board of testers alone, so that no reserve is one that cannot run commands. With none named, they are
// those of the user's own board, or else whichever CLI is signed in.
func (t *Tester) seat(ctx context.Context, task string) (err error) {
	o := board.Options{User: t.subject.User, Models: t.Models, Effort: t.Effort, Task: task, Mask: checks.Mask}
	if len(o.Models) == 0 {
		own, err := board.New(o)
		if err != nil {
			return err
		}
		models := own.Named()
		if len(models) == 0 {
			models, _ = own.Models(ctx)
		}
		for _, m := range models {
			if agent.CanWrite(m.Kind()) {
				o.Models = append(o.Models, m.Name)
			}
		}
		if len(o.Models) == 0 && len(own.Named()) > 0 {
			return fault.Usage.Errorf("none of your models can run commands; choose a tester with -m claude or -m codex")
		}
	}
	if o.Events = t.Events; len(o.Models) == 0 {
		o.Models = []string{"claude", "codex"}
	}
	if t.board, err = board.New(o); err != nil {
		return err
	}
	if at := slices.IndexFunc(t.board.Named(), func(m *board.Model) bool { return !agent.CanWrite(m.Kind()) }); at >= 0 {
		return fault.Usage.Errorf("%s cannot run commands; use -m claude or -m codex", t.board.Named()[at].Name)
	}
	return nil
}

// Run gives the stage's cases their verdicts. Its error is what kept the rest from running.
func (t *Tester) Run(ctx context.Context, stage sut.Stage, setup suite.BackendSetup) error {
	if _, err := t.board.Models(ctx); err != nil {
		return err
	}
	layout, err := t.subject.Repo.WorkTree()
	if err != nil {
		return err
	}
	dir, err := filepath.Rel(fspath.Resolve(layout.Top, "."), fspath.Resolve(stage.Dir, "."))
	if err != nil {
		return err
	}
	defer func() { stage.Report.Seats = t.board.Reports() }()
	stage.Say("the tester runs commands in %s", t.where())
	for cases := range slices.Chunk(stage.Cases, batch) {
		brief := lenses.Testing{Dir: filepath.ToSlash(dir), Notes: setup.Notes, Language: t.subject.User.Language}
		if err := t.test(ctx, brief, cases); err != nil {
			return err
		}
		for _, c := range cases {
			stage.Done(c)
		}
	}
	return nil
}

func (t *Tester) test(ctx context.Context, brief lenses.Testing, cases []*report.Case) error {
	for i, c := range cases {
		told := lenses.TestCase{ID: i + 1, Title: c.Title, Text: c.Spec.Text}
		if i == 0 || cases[i-1].Suite != c.Suite {
			told.Context = c.Spec.Context
		}
		brief.Cases = append(brief.Cases, told)
	}
	prompt := brief.Prompt()
	err := t.board.Fill(ctx, board.Seat{Role: "tester"}, func(ctx context.Context, chair *board.Chair) error {
		began := time.Now()
		p, err := t.enter(ctx)
		if err != nil {
			return err
		}
		defer p.close()
		var accounts []lenses.Account
		request := backends.Request{Purpose: "qa", Dir: p.dir, Access: backends.Run, System: prompt.System, Prompt: checks.Mask("", prompt.Text), Schema: prompt.Schema}
		if _, err := chair.Ask(ctx, request, func(text string) (err error) {
			accounts, err = lenses.ParseAccounts(text)
			return err
		}); err != nil {
			return err
		}
		altered, err := p.altered()
		if err != nil {
			return err
		}
		for i, c := range cases {
			c.End(judge(c, i+1, accounts, altered), time.Since(began)/time.Duration(len(cases)))
		}
		return nil
	})
	if errors.Is(err, board.ErrBudget) {
		return fmt.Errorf("%w; raise max_tokens in your config.toml, or run fewer cases", err)
	}
	return err
}
