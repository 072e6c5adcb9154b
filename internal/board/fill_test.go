package board

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"gitreview/backends"
	"gitreview/internal/config"
	"gitreview/internal/fault"
)

func TestEachFailureEndsInTheRightPlace(t *testing.T) {
	for name, c := range map[string]struct {
		failure    backends.Failure
		calls      string
		calledNext string // by the following run
	}{
		"transient":   {backends.Failure{Kind: backends.Transient}, "x:a x:a x:a x:b", "x:a x:a x:a x:b"},
		"a long wait": {backends.Failure{Kind: backends.Transient, RetryAfter: time.Hour}, "x:a x:b", "x:b"},
		"quota":       {backends.Failure{Kind: backends.Quota}, "x:a x:b", "x:b"},
		"auth":        {backends.Failure{Kind: backends.Auth}, "x:a x:b", "x:b"},
		"too long":    {backends.Failure{Kind: backends.TooLong}, "x:a x:b", "x:a x:b"},
		"invalid":     {backends.Failure{Kind: backends.Invalid}, "x:a x:a x:b", "x:a x:a x:b"},
		"unavailable": {backends.Failure{Kind: backends.Unavailable}, "x:a x:b", "x:a x:b"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				w := newWorld(t, "x:a", "x:b")
				w.fail(map[string]*backends.Failure{"x:a": &c.failure})
				b := w.board(Options{})
				must(t, review(t.Context(), b, asking("hello", nil)))
				w.wantCalls(c.calls)
				r := b.Reports()
				if len(r) != 2 || r[0].Outcome != "failed" || r[0].Failure != c.failure.Kind || r[1].Outcome != "answered" || r[1].Role != "security" {
					t.Errorf("reports = %+v", r)
				}
				must(t, w.review(Options{}))
				w.wantCalls(c.calledNext)
			})
		})
	}
}

func TestReservesInOrder(t *testing.T) {
	w := newWorld(t, "x:a", "x:b", "x:c", "x:d")
	w.script = func(_ context.Context, call string, _ backends.Request) (backends.Answer, error) {
		return backends.Answer{}, errors.New("broken " + call)
	}
	b := w.board(Options{})
	seats, err := b.Deal(t.Context(), b.Roles(), 1)
	must(t, err)
	seats[0].Avoid = []string{"b"}
	err = b.Fill(t.Context(), seats[0], asking("hello", nil))
	w.wantCalls("x:a x:d x:c x:b")
	contains(t, err, "correctness role", "x:a: broken x:a", "x:b: broken x:b")
	if _, ok := errors.AsType[*Unfilled](err); !ok || fault.KindOf(err) != fault.Undecided {
		t.Errorf("error = %#v", err)
	}
}

func TestASeatWithNoModel(t *testing.T) {
	w := newWorld(t, "x:a", "x:b")
	must(t, w.board(Options{}).Fill(t.Context(), Seat{Role: "tests", Avoid: []string{"a"}}, asking("hello", nil)))
	w.wantCalls("x:b")
}

func TestAnotherErrorEndsFill(t *testing.T) {
	w, full := newWorld(t, "x:a", "x:b"), errors.New("disk full")
	err := review(t.Context(), w.board(Options{}), func(ctx context.Context, c *Chair) error {
		return errors.Join(asking("hello", nil)(ctx, c), full)
	})
	if w.wantCalls("x:a"); !errors.Is(err, full) {
		t.Errorf("error = %v", err)
	}
}

func TestASubscriptionNeverFailsOverToAnUnlistedBill(t *testing.T) {
	w := newWorld(t)
	w.routes["codex"], w.routes["claude"] = backends.Route{Billing: backends.Subscription}, backends.Route{Billing: backends.Billed}
	w.routes["openai"], w.keys["openai"] = backends.Route{Billing: backends.Billed}, "key"
	w.fail(map[string]*backends.Failure{"codex": backends.Quota.Failf("usage limit")})
	b := w.board(Options{})
	models, err := b.Models(t.Context())
	must(t, err)
	for _, m := range models {
		if m.Name == "codex" {
			contains(t, b.Fill(t.Context(), Seat{Role: "tests", Model: m}, asking("hello", nil)), "claude: may be billed")
		}
	}
	w.wantCalls("codex")
	contains(t, w.review(Options{}), "codex: cooling down", "claude: may be billed")
	w.wantCalls("")
	must(t, w.review(Options{Models: []string{"codex", "claude"}}))
	w.wantCalls("claude")
}

func TestCooldownLastsUntilTheReset(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, "x")
		w.fail(map[string]*backends.Failure{"x": {Kind: backends.Quota, Message: "weekly limit", RetryAfter: 3 * time.Hour}})
		contains(t, w.review(Options{}), "weekly limit")
		until := time.Now().Add(3 * time.Hour).Format("15:04")
		w.fail(nil)
		time.Sleep(3*time.Hour - time.Second)
		contains(t, w.review(Options{}), "cooling down until "+until, "weekly limit", noCooldownEnv)
		w.wantCalls("")
		time.Sleep(time.Second)
		must(t, w.review(Options{}))
	})
}

func TestWaysOutOfACooldown(t *testing.T) {
	for name, c := range map[string]struct {
		model string
		kind  backends.FailureKind
		mend  func(*world)
	}{
		"trying anyway": {"x", backends.Quota, func(w *world) { w.t.Setenv(noCooldownEnv, "1") }},
		"a new key":     {"openai", backends.Auth, func(w *world) { w.keys["openai"] = "new" }},
		"a new login":   {"claude", backends.Auth, func(*world) {}},
		"a damaged file": {"x", backends.Quota, func(w *world) {
			files, _ := filepath.Glob(filepath.Join(config.StateDir(), "cooldowns", "*", "*"))
			must(w.t, os.WriteFile(files[0], []byte("{"), 0o600))
		}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, c.model)
			w.routes[c.model] = backends.Route{}
			w.script = func(context.Context, string, backends.Request) (backends.Answer, error) {
				return backends.Answer{}, c.kind.Failf("refused")
			}
			contains(t, w.review(Options{}), "refused")
			w.fail(nil)
			c.mend(w)
			must(t, w.review(Options{}))
			t.Setenv(noCooldownEnv, "")
			must(t, w.review(Options{}))
			if said := w.said(Notice); said != "" {
				t.Errorf("still cooling: %s", said)
			}
		})
	}
}

func TestAccountsRotate(t *testing.T) {
	w := newWorld(t, "claude")
	w.routes["claude"] = backends.Route{}
	w.user.Providers["claude"] = config.Provider{Accounts: []string{"~/1", "~/2", "~/3"}}
	w.fail(map[string]*backends.Failure{"claude@~/1": backends.Auth.Failf("expired"), "claude@~/2": backends.Quota.Failf("spent")})
	must(t, w.review(Options{}))
	w.wantCalls("claude@~/1 claude@~/2 claude@~/3")
	must(t, w.review(Options{}))
	w.wantCalls("claude@~/3")
}

func TestRotationEndsThoughCooldownsAreShort(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, "claude")
		w.routes["claude"] = backends.Route{}
		w.user.Providers["claude"] = config.Provider{Accounts: []string{"~/1", "~/2"}}
		w.script = func(context.Context, string, backends.Request) (backends.Answer, error) {
			time.Sleep(2 * time.Second)
			return backends.Answer{}, &backends.Failure{Kind: backends.Quota, Message: "spent", RetryAfter: time.Second}
		}
		contains(t, w.review(Options{}), "spent")
		w.wantCalls("claude@~/1 claude@~/2")
	})
}

func TestQueuedSeatsDoNotCallASpentModel(t *testing.T) {
	w := newWorld(t, "x")
	w.adjust(func(p *config.Provider) { p.MaxParallel = 1 })
	w.fail(map[string]*backends.Failure{"x": backends.Quota.Failf("spent")})
	b := w.board(Options{})
	each(b.Roles(), func(role string) { contains(t, b.Fill(t.Context(), Seat{Role: role}, asking("hello", nil)), "spent") })
	w.wantCalls("x")
	var roles []string
	for _, r := range b.Reports() {
		roles = append(roles, fmt.Sprint(r.Role, "=", r.Failure))
	}
	contains(t, strings.Join(roles, " "), "correctness=quota security=quota tests=quota")
}
