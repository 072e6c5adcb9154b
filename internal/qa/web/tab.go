package web

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"gitreview/internal/qa/suite"
)

//go:embed page.js
var pageScript string

// tab is one case's page.
type tab struct {
	ctx   context.Context // ends if the page crashes, or the browser or the server ends
	crash context.CancelCauseFunc
	close func()
	err   error // why it could not be opened
	site  *server
	waits suite.Program

	last    view      // the latest look
	before  string    // the page's text before the latest action
	acted   time.Time // when that was
	stirred time.Time // when the page was last seen at work
	proven  bool      // an expectation has found something since that action
	field   string    // the kind that the latest Fill found, if it found one

	mu       sync.Mutex
	requests map[network.RequestID]request // in flight
	traffic  time.Time                     // when one last began or ended
	notes    []string
}

// view is a page at one moment.
type view struct {
	URL, Text      string
	Loaded         bool
	Timers, Status int
}

type request struct {
	url      string
	began    time.Time
	answered bool // only its body is still to come, and may never: the page need not read it
}

// openTab opens a page that shares no cookie, storage or cache with any other. Close it even if it has an error.
func openTab(first context.Context, site *server, waits suite.Program) *tab {
	ctx, closeTab := chromedp.NewContext(first, chromedp.WithNewBrowserContext())
	t := &tab{close: closeTab, site: site, waits: waits, requests: map[network.RequestID]request{}}
	t.ctx, t.crash = context.WithCancelCause(ctx)
	if t.err = chromedp.Listen(ctx, t.hear); t.err == nil {
		_, t.err = chromedp.Call(ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: pageScript})
	}
	if t.err == nil {
		t.err = chromedp.Do(ctx, chromedp.EmulateViewport(1280, 800))
	}
	return t
}

func (t *tab) hear(event any) {
	t.mu.Lock()
	defer t.mu.Unlock()
	ended := func(id network.RequestID) {
		delete(t.requests, id)
		t.traffic = time.Now()
	}
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		switch e.Type {
		case network.ResourceTypeDocument, network.ResourceTypeFetch, network.ResourceTypeXHR, network.ResourceTypeScript:
			if t.traffic = time.Now(); e.LoaderID != "" { // a worker's ends where we do not hear it
				t.requests[e.RequestID] = request{url: e.Request.URL, began: t.traffic}
			}
		}
	case *network.EventResponseReceived:
		r, ours := t.requests[e.RequestID]
		if ours && e.Response.Status >= 400 {
			t.notes = append(t.notes, fmt.Sprintf("HTTP %d from %s", e.Response.Status, e.Response.URL))
		}
		if r.answered = true; ours && e.Response.MimeType != "text/event-stream" {
			t.requests[e.RequestID] = r
		} else {
			ended(e.RequestID)
		}
	case *network.EventLoadingFailed:
		ended(e.RequestID)
	case *network.EventLoadingFinished:
		ended(e.RequestID)
	case *page.EventFrameNavigated:
		if e.Frame.ParentID == "" {
			clear(t.requests)
		}
	case *runtime.EventExceptionThrown:
		t.notes = append(t.notes, "the page threw: "+(&chromedp.ExceptionError{ExceptionDetails: e.ExceptionDetails}).Error())
	case *page.EventJavascriptDialogOpening:
		t.notes = append(t.notes, fmt.Sprintf(`accepted the page's %s: "%s"`, e.Type, e.Message))
		go chromedp.Call(t.ctx, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: true, PromptText: e.DefaultPrompt}) //nolint:errcheck // the next step then fails
	case *inspector.EventTargetCrashed:
		t.crash(errors.New("the page crashed"))
	}
}

func (t *tab) takeNotes() (notes []string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	notes, t.notes = t.notes, nil
	return notes[:min(len(notes), 5)]
}

// awaited returns the oldest unanswered request since the latest action, if any, and when there last was traffic.
// A body that is still coming is traffic now.
func (t *tab) awaited() (oldest request, traffic time.Time) {
	t.mu.Lock()
	defer t.mu.Unlock()
	traffic = t.traffic
	for _, r := range t.requests {
		switch {
		case r.began.Before(t.acted):
		case r.answered:
			traffic = time.Now()
		case oldest.url == "" || r.began.Before(oldest.began):
			oldest = r
		}
	}
	return oldest, traffic
}

// bounded returns the context for one call. A page that is slow to run its scripts has not failed yet, so a call gets
// some time however short the step's.
func (t *tab) bounded() (context.Context, context.CancelFunc) {
	limit := max(t.waits.StepTimeout.Duration, 10*time.Second)
	return context.WithTimeoutCause(t.ctx, limit, fmt.Errorf("the page did not respond within %v; raise step_timeout if it is only slow", limit))
}

// run runs one of chromedp's actions.
func run[T any](t *tab, action chromedp.Action[T]) (T, error) {
	ctx, cancel := t.bounded()
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	if err != nil && ctx.Err() != nil {
		err = stuck{context.Cause(ctx)}
	}
	return result, err
}

// stuck is the error of a call that got no answer.
type stuck struct{ error }

// ask calls a function of page.js. It is not ok while one document gives way to another.
func ask[T any](t *tab, function string, args ...string) (result T, ok bool, err error) {
	list, _ := json.Marshal(append([]string{}, args...))
	// As a string, so that no half of a surrogate pair in a page can spoil the answer.
	text, err := run(t, chromedp.Evaluate[string](fmt.Sprintf("JSON.stringify(__gitReviewQA.%s(...%s))", function, list)))
	if errors.As(err, new(stuck)) {
		return result, false, err
	}
	return result, err == nil && json.Unmarshal([]byte(text), &result) == nil, nil
}

// look reads the page into last.
func (t *tab) look() (bool, error) {
	v, ok, err := ask[view](t, "look")
	if !ok || v.Text != t.last.Text || v.URL != t.last.URL {
		t.stirred = time.Now()
	}
	if ok {
		t.last = v
	}
	return ok, err
}

func (t *tab) screenshot() ([]byte, error) { return run(t, chromedp.CaptureScreenshot()) }
