package board

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"gitreview/backends"
	"gitreview/internal/calllog"
	"gitreview/internal/config"
	"gitreview/internal/proc"
)

func (w *world) answer(a backends.Answer) {
	w.script = func(context.Context, string, backends.Request) (backends.Answer, error) { return a, nil }
}

func hang(ctx context.Context, _ string, _ backends.Request) (backends.Answer, error) {
	<-ctx.Done()
	return backends.Answer{}, backends.Transient.Failf("killed")
}

func TestRepair(t *testing.T) {
	w := newWorld(t, "x:m")
	var last backends.Request
	w.script = func(_ context.Context, _ string, req backends.Request) (backends.Answer, error) {
		last = req
		return backends.Answer{Text: req.Prompt, Served: "V/M-2026-01-02", Usage: input(5)}, nil
	}
	mended := func(text string) error {
		if text == "hello" {
			return errors.New("a.go is missing")
		}
		return nil
	}
	must(t, review(t.Context(), w.board(Options{}), func(ctx context.Context, c *Chair) error {
		reply, err := c.Ask(ctx, backends.Request{Prompt: "hello"}, mended)
		if reply.ModelID != "m" || *reply.Usage.Input != 10 || !strings.HasPrefix(reply.Text, "hello\n") {
			t.Errorf("reply = %+v", reply)
		}
		return err
	}))
	contains(t, last.Prompt, "a.go is missing")
	contains(t, fmt.Sprint(last.V, " ", last.Model, " ", last.Role, " ", last.Effort), "1 m security medium")

	contains(t, review(t.Context(), w.board(Options{}), asking("hello", func(string) error { return errors.New("prose") })), "x:m: prose")
	w.wantCalls("x:m x:m")
}

func TestAnswersThatDoNotCount(t *testing.T) {
	long := strings.Repeat("x", 60_000)
	for name, c := range map[string]struct {
		prompt  string
		context int
		answer  backends.Answer
		want    string
	}{
		"another model":           {answer: backends.Answer{Text: "ok", Served: "gpt-5-mini"}, want: "but gpt-5-mini answered"},
		"empty":                   {answer: backends.Answer{Text: " \n"}, want: "empty"},
		"a cut prompt":            {prompt: long, answer: backends.Answer{Text: "ok", Usage: input(4096)}, want: "read only 4096"},
		"a cut short prompt":      {prompt: long[:9000], context: 8000, answer: backends.Answer{Text: "ok", Usage: input(512)}, want: "read only 512"},
		"over context_tokens":     {prompt: long, context: 8000, want: "does not fit"},
		"a fixed figure":          {prompt: long[:9000], answer: backends.Answer{Text: "ok", Usage: input(10)}, want: "<nil>"},
		"zero means not reported": {prompt: long, answer: backends.Answer{Text: "ok", Usage: input(0)}, want: "<nil>"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, "x:gpt-5")
			w.adjust(func(p *config.Provider) { p.ContextTokens = c.context })
			w.answer(c.answer)
			contains(t, review(t.Context(), w.board(Options{}), asking(c.prompt, nil)), c.want)
		})
	}
}

func TestRetryAfterIsObeyed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, began := newWorld(t, "x:a", "x:b"), time.Now()
		w.fail(map[string]*backends.Failure{"x:a": {Kind: backends.Transient, RetryAfter: 20 * time.Second}})
		ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
		defer cancel()
		must(t, review(ctx, w.board(Options{}), asking("hello", nil)))
		w.wantCalls("x:a x:a x:b") // a second wait would have left the reserve no time
		if waited := time.Since(began); waited != 20*time.Second {
			t.Errorf("waited %s", waited)
		}
	})
}

func TestIdleAndWallClock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, "x:silent", "x:chatty")
		w.script = func(ctx context.Context, call string, req backends.Request) (backends.Answer, error) {
			for i := 0; call == "x:chatty" && i < 10; i++ {
				if err := proc.Sleep(ctx, 9*time.Minute); err != nil {
					return backends.Answer{}, ctx.Err()
				}
				fmt.Fprint(req.Trace, ".")
			}
			if call == "x:chatty" {
				return backends.Answer{Text: "ok"}, nil
			}
			return hang(ctx, call, req)
		}
		must(t, w.review(Options{}))
		w.wantCalls("x:silent x:chatty")
		contains(t, w.said(Failed), "silent for 10m")

		late := errors.New("--timeout passed")
		ctx, cancel := context.WithTimeoutCause(t.Context(), 5*time.Minute, late)
		defer cancel()
		if err := review(ctx, w.board(Options{}), asking("hello", nil)); !errors.Is(err, late) {
			t.Errorf("error = %v", err)
		}
		w.wantCalls("x:silent")
	})
}

func TestBudgetIsCheckedBeforeEachCall(t *testing.T) {
	w := newWorld(t, "x:a", "x:b")
	w.user.MaxTokens = 250
	b, work := w.board(Options{}), asking(strings.Repeat("abc", 100), nil)
	must(t, errors.Join(review(t.Context(), b, work), review(t.Context(), b, work)))
	if err := review(t.Context(), b, work); !errors.Is(err, ErrBudget) {
		t.Errorf("error = %v", err)
	}
	w.wantCalls("x:a x:a")
	b.Allow(300)
	must(t, review(t.Context(), b, work))
}

func TestOverspendingCancelsRunningWork(t *testing.T) {
	for _, inRounds := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			w := newWorld(t, "x")
			w.script = func(ctx context.Context, call string, req backends.Request) (backends.Answer, error) {
				if req.Role != "tests" {
					return hang(ctx, call, req)
				}
				time.Sleep(time.Second)
				for inRounds {
					if err := req.Spent(*input(400_000)); err != nil {
						return backends.Answer{}, err
					}
				}
				return backends.Answer{Text: "ok", Usage: input(3_000_000)}, nil
			}
			b := w.board(Options{})
			each(b.Roles(), func(role string) {
				err := b.Fill(t.Context(), Seat{Role: role}, asking("hello", nil))
				if kept := role == "tests" && !inRounds; kept && err != nil || !kept && !errors.Is(err, ErrBudget) {
					t.Errorf("%s: %v", role, err)
				}
			})
		})
	}
}

func TestRoundsAreChargedOnceAndCachedTokensLess(t *testing.T) {
	b := newBudget(1000)
	tab, err := b.open(100)
	must(t, err)
	must(t, tab.report(*input(300)))
	tab.close(&backends.Usage{Input: new(int64(1500)), Cached: new(int64(1000))}, true)
	if b.spent != 600 || b.held != 0 {
		t.Errorf("spent %d, held %d", b.spent, b.held)
	}
}

func TestSlots(t *testing.T) {
	for _, runs := range []int{1, 3} {
		synctest.Test(t, func(t *testing.T) {
			w, began := newWorld(t, "x"), time.Now()
			w.adjust(func(p *config.Provider) { p.MaxParallel = 2 })
			var running atomic.Int32
			w.script = func(context.Context, string, backends.Request) (backends.Answer, error) {
				if n := running.Add(1); n > 2 {
					t.Errorf("%d calls at once", n)
				}
				defer running.Add(-1)
				time.Sleep(time.Second)
				return backends.Answer{Text: "ok"}, nil
			}
			var seats []*Board
			for range runs {
				b := w.board(Options{})
				seats = append(seats, b, b, b, b)
			}
			each(seats, func(b *Board) {
				if err := review(t.Context(), b, asking("hello", nil)); err != nil {
					t.Error(err)
				}
			})
			if took := time.Since(began); runs == 1 && took != 2*time.Second {
				t.Errorf("the calls of one run waited on a poll: %s", took)
			}
		})
	}
}

func TestLogsAreMasked(t *testing.T) {
	w := newWorld(t, "openai:m")
	w.routes["openai"], w.keys["openai"] = backends.Route{Destination: "OpenAI", Billing: backends.Billed}, "the-api-key"
	w.script = func(_ context.Context, _ string, req backends.Request) (backends.Answer, error) {
		fmt.Fprint(req.Trace, "sec", "ret")
		return backends.Answer{Text: "saw secret", Usage: input(7)}, backends.Auth.Failf("the-api-key and secret refused")
	}
	b := w.board(Options{Task: "T-1", Mask: func(_, text string) string { return strings.ReplaceAll(text, "secret", "***") }})
	contains(t, review(t.Context(), b, asking("a secret", nil)), "[key] and *** refused")
	contains(t, w.said(Sending), "OpenAI (billed)")

	list, err := calllog.Transcripts(b.Run())
	must(t, err)
	contains(t, fmt.Sprintf("%+v", list), "Prompt:a ***", "Answer:saw ***", "Error:auth: [key] and ***")
	calls, err := calllog.Calls(time.Time{})
	if err != nil || len(calls) != 1 || calls[0].Task != "T-1" || *calls[0].Usage.Input != 7 || *b.Reports()[0].Usage.Input != 7 {
		t.Errorf("calls = %+v, %v", calls, err)
	}
	must(t, filepath.WalkDir(config.StateDir(), func(path string, _ os.DirEntry, err error) error {
		if data, _ := os.ReadFile(path); strings.Contains(string(data), "secret") || strings.Contains(string(data), "the-api-key") {
			t.Errorf("%s holds a secret: %s", path, data)
		}
		return err
	}))
}

func TestACredentialQuotedInAnAnswerIsMasked(t *testing.T) {
	w := newWorld(t, "x")
	w.answer(backends.Answer{Text: `{"evidence":"password = \"hunter2\"","title":"a\tb"}`})
	b := w.board(Options{Mask: func(_, text string) string { return strings.ReplaceAll(text, `= "hunter2"`, "= ***") }})
	must(t, review(t.Context(), b, asking("hello", nil)))
	list, err := calllog.Transcripts(b.Run())
	must(t, err)
	contains(t, list[0].Answer, `{"evidence":"password = ***","title":"a\tb"}`)
}

func TestNoTranscripts(t *testing.T) {
	w := newWorld(t, "x")
	w.user.Transcripts = false
	b := w.board(Options{})
	must(t, review(t.Context(), b, asking("hello", nil)))
	if list, err := calllog.Transcripts(b.Run()); len(list) > 0 || err != nil {
		t.Errorf("transcripts = %v, %v", list, err)
	}
}

func TestAnUnwritableStateDirectoryOnlyWarns(t *testing.T) {
	w := newWorld(t, "x:a", "x:b")
	must(t, os.WriteFile(config.StateDir(), nil, 0o600))
	w.fail(map[string]*backends.Failure{"x:a": backends.Quota.Failf("spent")})
	must(t, w.review(Options{}))
	w.wantCalls("x:a x:b")
	if said := w.said(Notice); strings.Count(said, "warning") != 1 {
		t.Errorf("notices = %q", said)
	}
}
