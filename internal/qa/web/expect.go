package web

import (
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"gitreview/internal/qa/report"
	"gitreview/internal/qa/suite"
	"gitreview/internal/qa/sut"
)

// restless is how long after an action a page's timers and changes of text count as its doing. Clocks and
// carousels never stop.
const restless = 5 * time.Second

// expect waits until the page's text or address has what the step names.
func (t *tab) expect(step suite.Step) (string, error) {
	err := sut.Poll(t.ctx, t.waits.StepTimeout.Duration, func() (bool, error) {
		ok, err := t.look()
		if step.Verb == suite.ExpectURL {
			decoded, _ := url.PathUnescape(t.last.URL)
			return ok && !t.broken() && (step.In(t.last.URL) || step.In(decoded)), err
		}
		return ok && !t.broken() && step.In(t.last.Text), err
	})
	switch {
	case errors.Is(err, sut.ErrTimeout):
		return "", report.Failf("not there within %v", t.waits.StepTimeout)
	case step.Verb == suite.ExpectURL:
		return " (at " + t.last.URL + ")", err
	}
	t.proven = true
	return ` (in "` + excerpt(t.last.Text, step.Arg) + `")`, err
}

// broken says whether what is shown is the browser's own error page.
func (t *tab) broken() bool { return strings.HasPrefix(t.last.URL, "chrome-error:") }

// excerpt returns a match with a few words around it.
func excerpt(text, match string) string {
	const around = 4
	folded := suite.Fold(text)
	at := max(strings.Index(folded, suite.Fold(match)), 0)
	words := strings.Fields(text)
	first := min(strings.Count(folded[:at], " "), len(words))
	return strings.Join(words[max(0, first-around):min(len(words), first+len(strings.Fields(match))+around)], " ")
}

// expectNot believes an absence only once the page has settled. Text that was there before the latest action is given
// time to go; text that comes after it fails at once, however briefly it stays.
func (t *tab) expectNot(step suite.Step) (string, error) {
	leaving, quiet, read := step.In(t.before), t.waits.Quiet.Duration, false
	limit := max(t.waits.StepTimeout.Duration, 2*quiet)
	err := sut.Poll(t.ctx, limit, func() (settled bool, err error) {
		if read, err = t.look(); !read {
			return false, err
		}
		present := step.In(t.last.Text)
		if present && !leaving {
			return false, report.Failf("the page has it")
		}
		leaving = leaving && (present || !t.last.Loaded)
		waiting, traffic := t.awaited()
		if t.last.Timers > 0 {
			t.stirred = time.Now()
		}
		calm := time.Since(t.stirred) >= quiet || time.Since(t.acted) >= restless+quiet
		return !present && t.last.Loaded && t.last.Text != "" && waiting.url == "" && time.Since(traffic) >= quiet && calm, nil
	})
	if err != nil && !errors.Is(err, sut.ErrTimeout) {
		return "", err
	}
	switch waiting, _ := t.awaited(); {
	case !read:
		return "", errors.New("the page cannot be read")
	case step.In(t.last.Text):
		return "", report.Failf("the page still has it after %v", limit)
	case t.broken():
		return "", report.Failf("the page did not load")
	case t.proven:
	case t.last.Text == "":
		return "", report.Failf("the page has no text at all, so an absence proves nothing")
	case err != nil && (!t.last.Loaded || waiting.url != "" && time.Since(waiting.began) > limit/2):
		return "", fmt.Errorf("the page was still loading %s after %v; put an Expect-text first, or raise step_timeout", waiting.url, limit)
	}
	return fmt.Sprintf(" (absent %.1fs after the last action)", time.Since(t.acted).Seconds()), nil
}

// errorPage follows the expectations after one action. An HTTP error has the address that was asked for and lacks
// every text, so there only an Expect-text shows that the case means to be on it.
type errorPage struct {
	meant bool
	doubt error // why the case cannot go on, unless an Expect-text follows
}

// held takes in a step that went well, on a page with this status.
func (e *errorPage) held(step suite.Step, status int) {
	switch {
	case !step.Asserts():
		*e = errorPage{}
	case status < 400:
	case step.Verb == suite.ExpectText:
		*e = errorPage{meant: true}
	case !e.meant && e.doubt == nil:
		e.doubt = report.At(step, report.Failf("the page is an HTTP %d, where that proves nothing; if the error is intended, add an Expect-text for it", status))
	}
}
