// Package backends owns the one interface through which a seat reaches a model, and every provider behind it.
//
// A backend makes one attempt. Retries, repair, failover and budgets belong to its caller.
package backends

import (
	"context"
	"encoding/json"
	"io"
)

// Backend asks one provider's models.
type Backend interface {
	// Ask makes one attempt. A failure of the provider is a *Failure; the Answer then still carries
	// whatever usage was reported, since that was paid for.
	Ask(ctx context.Context, req Request) (Answer, error)
	// Probe says whether the provider can be used, and spends nothing.
	Probe(ctx context.Context) Status
	// Route says where a request would go. It is cheap: no network, and no process after a Probe.
	Route(ctx context.Context) Route
}

// Request is one question. Its JSON form is what an exec provider reads on stdin.
type Request struct {
	V        int             `json:"v"`
	Purpose  string          `json:"purpose"` // review, validate, or the name of a panel's stage
	Model    string          `json:"model"`   // what follows the colon; empty for the provider's default
	Role     string          `json:"role"`
	Effort   string          `json:"effort"`
	Dir      string          `json:"dir"`    // the snapshot that the seat may read; empty for none
	System   string          `json:"system"` // shared by all seats, so that providers can cache it
	Prompt   string          `json:"prompt"` // shared text first, the lens last
	Schema   json.RawMessage `json:"schema"` // the answer's JSON Schema; nil for prose
	Images   []string        `json:"images"` // absolute paths
	Files    []string        `json:"files"`
	Findings []FindingRef    `json:"findings"`

	// Access is what the model may do in Dir. Only the kinds that agent.CanWrite names take more than Read.
	Access Access `json:"-"`
	// Shared is how many leading bytes of Prompt other seats get too: where a cache breakpoint belongs.
	Shared int `json:"-"`
	// Trace receives the provider's raw output as it arrives. Each write counts as a sign of life. May be nil.
	Trace io.Writer `json:"-"`
	// Spent is told the usage of each finished round of a tool loop; an error stops the loop. May be nil.
	Spent func(Usage) error `json:"-"`
	// Mask hides credentials in what our own read tools hand to a model. May be nil.
	Mask func(path, text string) string `json:"-"`
}

// Access is what a model may do in its directory.
type Access int

// The levels of access.
const (
	Read Access = iota
	Edit        // also change the files there
	Run         // also run this machine's programs, under the CLI's own sandbox, with loopback as their only network
)

// FindingRef names a finding that a request asks about.
type FindingRef struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	File  string `json:"file"`
}

// Answer is a model's final message.
type Answer struct {
	Text   string // with a schema: the bare JSON, unwrapped from fences and thinking text, not yet validated
	Served string // the model that really answered; empty where the provider does not say
	Usage  *Usage // nil where the provider does not say
}

// MaxAnswer is the most bytes that an answer may have.
const MaxAnswer = 8 << 20

// Usage is what a call consumed. A nil field was not reported.
type Usage struct {
	Input  *int64   `json:"input_tokens"` // includes the cached part
	Cached *int64   `json:"cached_tokens"`
	Output *int64   `json:"output_tokens"` // includes reasoning
	Cost   *float64 `json:"cost_usd"`
}

// Status is the result of a probe.
type Status struct {
	Ready  bool   `json:"ready"`
	Detail string `json:"detail"`           // such as "signed in" or "not installed"
	Remedy string `json:"remedy,omitempty"` // what makes it ready
}

// Route tells the user where code goes.
type Route struct {
	Destination string `json:"destination"` // such as "Anthropic, through claude" or "127.0.0.1:8080"
	Billing     string `json:"billing"`     // one of the Billing constants
	Local       bool   `json:"local"`       // the request stays on this machine
	Vision      bool   `json:"vision"`      // images reach the model
}

// How a route is paid for.
const (
	Subscription = "subscription"
	Billed       = "billed"
	Free         = "not billed"
	UnknownCost  = "billing unknown"
)

// Provider describes a way to reach models: a built-in one, or a table of the user's configuration.
type Provider struct {
	Name          string
	Kind          string   // exec, openai, anthropic, gemini, or an agent CLI's name
	BaseURL       string   // API kinds
	KeyEnv        []string // API kinds: the variables that may hold its key, in order
	OtherKeys     []string // exec and agent CLIs: variables that hold the keys of the user's other providers and forges
	Key           string   // API kinds: the key, once resolved
	KeySource     string   // API kinds: where the key was found, in words for the user
	Command       []string // exec: the command. Agent CLIs: the program, if not the usual one
	Account       string   // agent CLIs: the configuration directory of the account to use
	DefaultModel  string
	ContextTokens int   // 0: not known
	Local         *bool // set by the user where it cannot be told from the address
}
