package web

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"gitreview/internal/qa/report"
	"gitreview/internal/qa/suite"
	"gitreview/internal/qa/sut"
)

// do takes one step, and returns what to add to it in the proof.
func (t *tab) do(step suite.Step) (seen string, err error) {
	switch step.Verb {
	case suite.ExpectText, suite.ExpectURL:
		return t.expect(step)
	case suite.ExpectNo:
		return t.expectNot(step)
	}
	if err := t.drain(); err != nil {
		return "", err
	}
	if step.Verb == suite.Goto {
		return t.visit(step.Arg)
	}
	return "", t.touch(step)
}

// drain gives what the last action set off a moment to be answered, so that the next does not cut it short.
func (t *tab) drain() error {
	if t.acted.IsZero() {
		return nil
	}
	err := sut.Poll(t.ctx, min(t.waits.StepTimeout.Duration, 3*time.Second), func() (bool, error) {
		ok, err := t.look()
		waiting, _ := t.awaited()
		return ok && t.last.Loaded && waiting.url == "" && time.Since(t.acted) > 30*time.Millisecond, err
	})
	if errors.Is(err, sut.ErrTimeout) {
		return nil
	}
	return err
}

// acting marks the moment from which expectations count.
func (t *tab) acting(before string) {
	t.before, t.acted, t.stirred, t.proven = before, time.Now(), time.Now(), false
}

func (t *tab) visit(target string) (string, error) {
	t.acting("")
	_, err := run(t, chromedp.Navigate(t.site.address(target)))
	if errors.As(err, new(*chromedp.LoadError)) {
		return "", report.Failf("%w", err)
	}
	if err != nil {
		return "", err
	}
	_, err = t.look()
	return fmt.Sprintf(" (HTTP %d)", t.last.Status), err
}

// target is what page.js says of an element.
type target struct {
	X, Y    float64
	Type    bool // it is ready to be typed into
	Problem string
	Invalid bool
	Missing bool
	Field   string // "password" or "plain", once one to fill is found
}

// touch clicks or fills an element, once it is visible and enabled. A click goes to a point, so it also waits until
// the element stands still with nothing on top of it.
func (t *tab) touch(step suite.Step) error {
	at := target{Problem: "the page cannot be read"}
	err := sut.Poll(t.ctx, t.waits.StepTimeout.Duration, func() (bool, error) {
		function := "fill"
		if step.Verb == suite.Click {
			function = "aim"
			time.Sleep(20 * time.Millisecond) // more than a frame
		}
		if _, err := t.look(); err != nil {
			return false, err
		}
		t.acting(t.last.Text)
		now, ok, err := ask[target](t, function, step.Arg, step.Value)
		if !ok {
			return false, err
		}
		still := now == at || step.Verb == suite.Fill
		if at, t.field = now, now.Field; at.Invalid {
			return false, errors.New("that is not a CSS selector; correct it, or to click by words write text=WORDS")
		}
		return still && at.Problem == "", nil
	})
	switch {
	case errors.Is(err, sut.ErrTimeout) && at.Problem == "":
		return report.Failf("it did not stop moving within %v", t.waits.StepTimeout)
	case errors.Is(err, sut.ErrTimeout) && at.Missing && step.Verb == suite.Click && !strings.ContainsAny(step.Arg, "#[=>:") && step.Arg[0] != '.':
		return report.Failf(`%s, after %v; it was read as CSS, so to click by words write "Click: text=%s"`, at.Problem, t.waits.StepTimeout, step.Arg)
	case errors.Is(err, sut.ErrTimeout):
		return report.Failf("%s, after %v", at.Problem, t.waits.StepTimeout)
	case err != nil:
	case step.Verb == suite.Click:
		_, err = run(t, chromedp.MouseClickXY(at.X, at.Y))
	case at.Type:
		_, err = run(t, chromedp.Func(func(ctx context.Context, page *chromedp.Target) error {
			_, err := cdp.Call(ctx, page, input.InsertText, input.InsertTextParams{Text: step.Value})
			return err
		}))
	}
	return err
}
