// Package web runs cases against a site in real Chromium. Each case has a browser context of its own; the server is
// shared, so cases run one after another.
package web

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"gitreview/internal/browser"
	"gitreview/internal/qa/report"
	"gitreview/internal/qa/suite"
	"gitreview/internal/qa/sut"
)

// Options are the user's part of a run.
type Options struct {
	Browser     string // the setting
	Screenshots string // a directory, which is made when one is needed
}

// Run gives the stage's cases their verdicts. Its error is what kept the rest from running.
func Run(ctx context.Context, stage sut.Stage, setup suite.WebSetup, o Options) (err error) {
	program, err := browser.Find(o.Browser)
	if err != nil {
		return err
	}
	site, err := startServer(ctx, stage, setup)
	if err != nil {
		return err
	}
	defer site.stop()
	defer func() {
		if err != nil {
			stage.Report.Log = site.log()
		}
	}()
	first, stop, err := browser.Start(site.life, program)
	if err != nil {
		return err
	}
	defer stop()
	if err := site.await(setup); err != nil {
		return err
	}
	t := openTab(first, site, setup.Program)
	for i, c := range stage.Cases {
		began := time.Now()
		outcome := t.play(c, filepath.Join(o.Screenshots, fmt.Sprintf("case-%d.png", i+1)))
		took, settled := time.Since(began), time.After(sut.Settle)
		if t.close(); i+1 < len(stage.Cases) { // the wait is spent on the next case's tab
			t = openTab(first, site, setup.Program)
		}
		<-settled
		if err := cmp.Or(site.lost(), browser.Lost(first)); err != nil {
			return err
		}
		if c.End(outcome, took); c.Status != report.Pass {
			c.Log = site.log()
		}
		stage.Done(c)
	}
	return nil
}

func (t *tab) play(c *report.Case, screenshot string) error {
	if t.err != nil {
		return fmt.Errorf("open a tab: %w", t.err)
	}
	steps := c.Spec.Steps
	if steps[0].Verb != suite.Goto {
		steps = append([]suite.Step{{Line: c.Line, Verb: suite.Goto, Arg: "/"}}, steps...)
	}
	var page errorPage
	for i, step := range steps {
		t.field = ""
		seen, err := t.do(step)
		if step.Secret || t.field == "password" {
			c.Hide(step.Value)
		}
		step.Secret = step.Secret || t.field != "plain"
		if err = report.At(step, err); err == nil {
			c.Prove("%s%s", step, seen)
			if page.held(step, t.last.Status); i+1 == len(steps) || !steps[i+1].Asserts() {
				err = page.doubt
			}
		}
		for _, note := range t.takeNotes() {
			c.Prove("%s", note)
		}
		if err != nil {
			t.showPage(c, screenshot)
			return err
		}
	}
	return nil
}

// showPage adds to the proof what the page had when a step failed.
func (t *tab) showPage(c *report.Case, screenshot string) {
	if t.last.URL != "" {
		c.Prove(`the page at %s says: "%s"`, t.last.URL, t.last.Text)
	}
	image, err := t.screenshot()
	if err == nil {
		err = os.MkdirAll(filepath.Dir(screenshot), 0o700)
	}
	if err == nil {
		err = os.WriteFile(screenshot, image, 0o600)
	}
	if err != nil {
		c.Prove("no screenshot: %v", err)
		return
	}
	c.Screenshot = screenshot
}
