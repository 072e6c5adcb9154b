package board

import (
	"encoding/json"
	"errors"
	"slices"
	"testing"
	"time"

	"gitreview/backends/registry"
	"gitreview/internal/config"
	"gitreview/internal/modelmock"
)

// TestEveryAPIFailsOver puts each built-in API provider, on its real SDK, before a server whose first model misbehaves.
func TestEveryAPIFailsOver(t *testing.T) {
	newWorld(t)
	t.Setenv("MOCK_KEY", "a-dummy-key")
	type trouble struct {
		name  string
		reply modelmock.Reply
		calls int // to the bad model, with one retry allowed
		cools bool
	}
	troubles := []trouble{
		{"401", modelmock.Reply{Status: 401}, 1, true},
		{"429", modelmock.Reply{Status: 429}, 2, false},
		{"429 for an hour", modelmock.Reply{Status: 429, RetryAfter: time.Hour}, 1, true},
		{"quota", modelmock.Reply{Code: modelmock.CodeQuota}, 1, true},
		{"500", modelmock.Reply{Status: 500}, 2, false},
		{"cut", modelmock.Reply{Text: "{}", Cut: true}, 2, false},
		{"length", modelmock.Reply{Text: "{}", Length: true}, 1, false},
		{"hang", modelmock.Reply{Hang: true}, 1, false},
		{"garbage", modelmock.Reply{Garbage: true}, 2, false},
		{"prose", modelmock.Reply{Text: "Looks good to me."}, 2, false},
		{"another model", modelmock.Reply{Text: "{}", Served: "bad-mini"}, 1, false},
	}
	isJSON := func(text string) error { return json.Unmarshal([]byte(text), new(any)) }
	var providers []string
	for _, p := range registry.Builtin() {
		if !registry.IsAgent(p.Kind) {
			providers = append(providers, p.Name)
		}
	}
	each(providers, func(name string) {
		each(troubles, func(c trouble) {
			t.Run(name+"/"+c.name, func(t *testing.T) {
				mock := modelmock.Start(t, func(r modelmock.Request) modelmock.Reply {
					if r.Model == "bad" {
						return c.reply
					}
					return modelmock.Reply{Text: "{}"}
				})
				user := config.Default()
				user.Retries, user.Models = 1, []string{name + ":bad", name + ":good"}
				user.Providers = map[string]config.Provider{name: {BaseURL: mock.URL, APIKeyEnv: "MOCK_KEY", MaxParallel: len(troubles)}}
				if c.reply.Hang {
					user.IdleTimeout.Duration = 3 * time.Second
				}
				b, err := New(Options{User: user})
				must(t, err)
				must(t, review(t.Context(), b, asking("hello", isJSON)))
				r := b.Reports()
				calls := len(slices.DeleteFunc(mock.Requests(), func(r modelmock.Request) bool { return r.Model != "bad" }))
				if len(r) != 2 || r[0].Outcome != "failed" || r[1].Outcome != "answered" || calls != c.calls {
					t.Errorf("%d calls, reports %+v", calls, r)
				}

				next, err := New(Options{User: user, Models: user.Models[:1]})
				must(t, err)
				if _, err = next.Models(t.Context()); errors.Is(err, ErrNoModel) != c.cools {
					t.Errorf("the next run: %v", err)
				}
			})
		})
	})
}
