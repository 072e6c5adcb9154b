package board

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"gitreview/backends"
	"gitreview/internal/fault"
)

// ErrNoModel is in the error of a board that nobody can sit on.
var ErrNoModel = fault.Undecided.Errorf("no model is available")

const addModel = "sign in to an agent CLI such as claude or codex, set a key such as ANTHROPIC_API_KEY, " +
	"or add a model to config.toml (git review doctor says what works here)"

// roster is the outcome of looking for models.
type roster struct {
	usable  []*Model
	skipped []Skipped
	err     error
}

// Skipped is a model that cannot sit now, and why.
type Skipped struct {
	Model  string `json:"model"`
	Reason string `json:"reason"`
	Remedy string `json:"remedy,omitempty"`
}

func (s Skipped) String() string {
	reason := strings.Join(strings.Fields(s.Reason), " ")
	return strings.TrimSuffix(fmt.Sprintf("%s: %s; %s", s.Model, reason, s.Remedy), "; ")
}

// Models returns the usable models in order of priority. The first call probes their providers.
func (b *Board) Models(ctx context.Context) ([]*Model, error) {
	r := b.roster(ctx)
	return slices.Clone(r.usable), r.err
}

func (b *Board) roster(ctx context.Context) *roster {
	b.finding.Lock()
	defer b.finding.Unlock()
	if b.found != nil {
		return b.found
	}
	b.found = b.find(ctx)
	if ctx.Err() != nil { // an interrupted probe says nothing about its provider
		b.found = &roster{err: context.Cause(ctx)}
	}
	if b.found.err == nil {
		for _, s := range b.found.skipped {
			b.noticef("skipping %s", s)
		}
	}
	return b.found
}

func (b *Board) find(ctx context.Context) *roster {
	candidates := b.candidates(ctx)
	if b.opts.User.LocalOnly {
		var err error
		if candidates, err = b.onlyLocal(ctx, candidates); err != nil {
			return &roster{err: err}
		}
	}
	each(candidates, func(m *Model) { m.Route = m.provider.probe(ctx).route(ctx) })
	r := b.admit(ctx, candidates)
	// We cannot see a user sign in again, and finding out costs nothing.
	if len(r.usable) == 0 && b.cooldowns.forgiveLogins(candidates) {
		r = b.admit(ctx, candidates)
	}
	if len(r.usable) > 0 {
		return r
	}
	r.err = b.noModel(r.skipped)
	return r
}

func (b *Board) noModel(skipped []Skipped) error {
	if len(skipped) > 0 {
		return fmt.Errorf("%w: %s", ErrNoModel, join(skipped))
	}
	for _, p := range b.providers {
		if !p.builtin && !p.disabled {
			return fmt.Errorf("%w; to use the provider %s, add it to models at the top of config.toml, or give -m %[2]s", ErrNoModel, p.Name)
		}
	}
	return fmt.Errorf("%w; %s", ErrNoModel, addModel)
}

// candidates are the models of -m; or else the listed or discovered ones, then the pinned.
func (b *Board) candidates(ctx context.Context) (models []*Model) {
	if b.flagged() {
		return b.named
	}
	general := b.named
	if len(general) == 0 {
		general = b.discover(ctx, (*provider).isAgent)
	}
	if len(general) == 0 && len(b.pins) == 0 {
		general = b.discover(ctx, (*provider).hasKey)
	}
	for _, m := range slices.Concat(general, b.pinned()) {
		if !m.provider.disabled && !slices.Contains(models, m) {
			models = append(models, m)
		}
	}
	return models
}

// discover returns the default model of each built-in provider of the wanted sort. An agent CLI must be signed in.
func (b *Board) discover(ctx context.Context, wanted func(*provider) bool) (models []*Model) {
	var providers []*provider
	for _, p := range b.providers {
		if p.builtin && !p.disabled && wanted(p) {
			providers = append(providers, p)
		}
	}
	each(providers, func(p *provider) { p.probe(ctx) })
	for _, p := range providers {
		if !p.isAgent() || p.probe(ctx).status.Ready {
			m := newModel(p, "")
			m.discovered = true
			models = append(models, b.intern(m))
		}
	}
	return models
}

// onlyLocal applies local_only. It passes over a listed model that is elsewhere, and refuses one named for this run or for a role.
func (b *Board) onlyLocal(ctx context.Context, candidates []*Model) (local []*Model, err error) {
	const remedy = "use a model on this machine, or set local = true under its [providers] table if it is one"
	for _, m := range candidates {
		switch {
		case m.provider.isLocal(ctx):
			local = append(local, m)
		case b.flagged() || slices.Contains(b.pinned(), m):
			return nil, fault.Usage.Errorf("local_only is set, and %s is not on this machine; %s", m.Name, remedy)
		}
	}
	if len(local) == 0 && len(candidates) > 0 {
		return nil, fault.Usage.Errorf("local_only is set, and none of %s is on this machine; %s", names(candidates), remedy)
	}
	return local, nil
}

// admit sorts the probed candidates into usable and skipped.
func (b *Board) admit(ctx context.Context, candidates []*Model) *roster {
	r := &roster{}
	var resting *Model // a subscription that is cooling down
	for _, m := range candidates {
		if status := m.provider.probe(ctx).status; !status.Ready {
			r.skipped = append(r.skipped, Skipped{m.Name, b.mask(status.Detail), status.Remedy})
		} else if b.opts.Vision && !m.Route.Vision {
			r.skipped = append(r.skipped, Skipped{m.Name, "it cannot see images", "list a model that can under visual_models"})
		} else if a, cooling := b.cooldowns.account(m); a == nil {
			r.skipped = append(r.skipped, Skipped{m.Name, cooling.String(), tryAnyway})
			if m.Route.Billing == backends.Subscription {
				resting = m
			}
		} else {
			r.usable = append(r.usable, m)
		}
	}
	r.usable = slices.DeleteFunc(r.usable, func(m *Model) bool {
		barred := resting != nil && !mayReplace(resting, m)
		if barred {
			r.skipped = append(r.skipped, unlisted(m))
		}
		return barred
	})
	return r
}

// mayReplace keeps the work of a subscription from ending up on a bill that the user never chose.
func mayReplace(m, reserve *Model) bool {
	mayBill := reserve.Route.Billing == backends.Billed || reserve.Route.Billing == backends.UnknownCost
	return m.Route.Billing != backends.Subscription || !reserve.discovered || !mayBill
}

func unlisted(m *Model) Skipped {
	return Skipped{m.Name, "may be billed, so it does not stand in for a subscription", "list it in models to allow that"}
}

func names(models []*Model) string {
	var list []string
	for _, m := range models {
		list = append(list, m.Name)
	}
	return strings.Join(list, ", ")
}

func join(skipped []Skipped) string {
	var list []string
	for _, s := range skipped {
		list = append(list, s.String())
	}
	return strings.Join(list, " | ")
}
