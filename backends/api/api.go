// Package api owns the providers that are reached over HTTP, on the official OpenAI and Anthropic SDKs.
//
// It builds single services and never an SDK's whole client. A service reads no variable and no credential
// file, so a server gets the key that its Provider holds and nothing else.
package api

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"gitreview/backends"
	"gitreview/internal/fault"
)

// Quirks is what is known of a server beforehand. The zero value suits any compatible one.
type Quirks struct {
	NeedsKey       bool     `toml:"-"`
	Subscription   bool     `toml:"subscription"`    // its key draws on a plan, not on a meter
	Responses      bool     `toml:"responses"`       // speak OpenAI's Responses API in place of Chat Completions
	ShowsSchema    bool     `toml:"shows_schema"`    // the server shows the answer's schema to the model, so the prompt need not
	CacheControl   bool     `toml:"cache_control"`   // Chat Completions takes Anthropic's cache marks
	Lacks          []string `toml:"lacks"`           // features not worth trying
	BearerVariable string   `toml:"bearer_variable"` // Messages: a key from this variable is a bearer token
	MaxOutput      int      `toml:"max_output"`      // Messages: the answer's limit in tokens
	MessagesModels []string `toml:"messages_models"` // prefixes of models that are served only on the Messages API
	CloudModels    []string `toml:"cloud_models"`    // suffixes of models that a local server hands on to a hosted one
	QuotaCodes     []string `toml:"quota_codes"`     // error codes that mean an exhausted allowance
	UTCOffset      int      `toml:"utc_offset"`      // hours, for a reset time that is given without a zone
}

type backend struct {
	backends.Provider
	quirks  Quirks
	base    *url.URL
	client  *http.Client
	lessons lessons
}

// New returns a backend for the Messages API if the kind is anthropic, and else for OpenAI's.
func New(p backends.Provider, quirks Quirks) (backends.Backend, error) {
	// The error leaves the URL out, because it may hold a password.
	base, err := url.Parse(strings.TrimSpace(p.BaseURL))
	if err != nil || base.Hostname() == "" || base.Scheme != "http" && base.Scheme != "https" {
		return nil, fault.Usage.Errorf("provider %s has no http or https address; set base_url under [providers.%[1]s], such as \"http://127.0.0.1:8080/v1\"", p.Name)
	}
	// People paste the endpoint's whole URL as often as its base.
	base.Path = strings.TrimRight(base.Path, "/")
	base.Path = strings.TrimSuffix(strings.TrimSuffix(base.Path, "/chat/completions"), "/v1/messages")
	b := &backend{Provider: p, quirks: quirks, base: base}
	b.client = newClient(b.local())
	return b, nil
}

func (b *backend) Route(context.Context) backends.Route {
	route := backends.Route{Destination: b.base.Host, Billing: backends.UnknownCost, Local: b.local(), Vision: true}
	switch {
	case route.Local:
		route.Billing = backends.Free
	case b.quirks.Subscription:
		route.Billing = backends.Subscription
	case b.Key != "" || b.wantsKey():
		route.Billing = backends.Billed
	}
	return route
}

// Probe connects to a loopback server, and sends it nothing. For any other it only looks at the key.
func (b *backend) Probe(ctx context.Context) backends.Status {
	switch {
	case b.Key == "" && b.wantsKey():
		return backends.Status{Detail: "no key", Remedy: b.keyRemedy()}
	case isLoopback(b.base.Hostname()):
		port := b.base.Port()
		if port == "" {
			port = b.base.Scheme
		}
		dialer := net.Dialer{Timeout: time.Second}
		conn, err := dialer.DialContext(ctx, "tcp", net.JoinHostPort(b.base.Hostname(), port))
		if err != nil {
			return backends.Status{Detail: "nothing answers at " + b.base.Host, Remedy: "start the server, or correct its base_url"}
		}
		_ = conn.Close()
		return backends.Status{Ready: true, Detail: "listening at " + b.base.Host}
	case b.Key == "":
		return backends.Status{Ready: true, Detail: "needs no key"}
	case b.KeySource == "":
		return backends.Status{Ready: true, Detail: "has a key"}
	}
	return backends.Status{Ready: true, Detail: "key from " + b.KeySource}
}

func (b *backend) local() bool {
	if b.Local != nil {
		return *b.Local
	}
	return isLoopback(b.base.Hostname())
}

// wantsKey reports whether code should not be sent without a key. A local server may be tried without one.
func (b *backend) wantsKey() bool { return !b.local() && (b.quirks.NeedsKey || len(b.KeyEnv) > 0) }

func (b *backend) keyRemedy() string {
	if len(b.KeyEnv) > 0 {
		return fmt.Sprintf("set %s, or run: git review auth set-key %s", b.KeyEnv[0], b.Name)
	}
	return "run: git review auth set-key " + b.Name
}

// isLoopback never resolves a name: what it would resolve to later is anyone's guess.
func isLoopback(host string) bool {
	if addr, err := netip.ParseAddr(host); err == nil {
		return addr.IsLoopback() || addr.IsUnspecified()
	}
	return strings.EqualFold(host, "localhost")
}
