// Package board owns who answers: which models are usable, which role each one sits in, and all that
// keeps a run going when they fail: retries, repair, reserves, cooldowns, slots and the token budget.
//
// It knows nothing of what is asked. Reviews and panels bring the prompts and judge the answers.
package board

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"

	"gitreview/gate"
	"gitreview/internal/calllog"
	"gitreview/internal/checks"
	"gitreview/internal/config"
)

// Options are the settings and flags of one run.
type Options struct {
	User   *config.User
	Models []string // -m; when given, these are the whole board, reserve included
	Effort []string // --effort LEVEL or PROVIDER=LEVEL
	Preset string
	Pool   int
	Task   string // for the call log
	Vision bool   // only models that take images may sit

	// Events may be nil. It is called from several goroutines.
	Events func(Event)
	// Mask hides credentials in transcripts and failure messages, and is passed on as Request.Mask. It may be nil.
	Mask func(path, text string) string
}

// Board serves one run. Its methods may be called from several goroutines.
type Board struct {
	opts      Options
	run       string
	providers []*provider
	hideKeys  func(string) string // every provider's, whoever repeats it
	named     []*Model            // -m, else the user's models
	pins      []pin
	preset    preset
	efforts   map[string]string // --effort by provider; "" for all of them
	budget    *budget
	cooldowns cooldowns
	history   func() calllog.History
	calls     atomic.Int64
	said      sync.Map // the keys of the events that are sent only once

	finding sync.Mutex
	found   *roster

	mu     sync.Mutex
	seated map[*Model]bool
	failed map[*Model]bool
	chairs []*Chair
}

// New checks the names in the options and the settings. It probes nothing.
func New(o Options) (*Board, error) {
	o.User = cmp.Or(o.User, config.Default())
	b := &Board{
		opts: o, run: gate.Digest(16, rand.Text()), budget: newBudget(o.User.MaxTokens),
		history: sync.OnceValue(calllog.Recent), seated: map[*Model]bool{}, failed: map[*Model]bool{},
	}
	for _, step := range []func() error{b.readProviders, b.readModels, b.readPreset, b.readEfforts} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return b, nil
}

// Load returns the board of the user's settings alone, or what is wrong with them.
func Load() (*Board, error) {
	user, err := config.Load()
	if err != nil {
		return nil, err
	}
	b, err := New(Options{User: user, Mask: checks.Mask})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", user.Source.Name, err)
	}
	return b, nil
}

// Settings returns the user's settings.
func (b *Board) Settings() *config.User { return b.opts.User }

// Run returns the random id of this run. Its transcripts are filed under it.
func (b *Board) Run() string { return b.run }

// BytesPerToken errs low, so that estimates err high: code is denser than prose.
const BytesPerToken = 3

// Tokens estimates the tokens in so many bytes of a prompt.
func Tokens(bytes int) int { return (bytes + BytesPerToken - 1) / BytesPerToken }

func (b *Board) mask(text string) string {
	if text = b.hideKeys(text); b.opts.Mask == nil {
		return text
	}
	return b.opts.Mask("", text)
}

// items takes a flag that may be repeated or hold commas.
func items(values []string) (list []string) {
	for _, v := range values {
		for item := range strings.SplitSeq(v, ",") {
			if item = strings.TrimSpace(item); item != "" {
				list = append(list, item)
			}
		}
	}
	return list
}
