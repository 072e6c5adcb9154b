package board

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gitreview/backends"
)

// Seating is who would sit where.
type Seating struct {
	Preset  string    `json:"preset"`
	Seats   []Seat    `json:"seats"`
	Reserve []*Model  `json:"reserve"` // in order of priority
	Skipped []Skipped `json:"skipped"`
}

// Seating deals the roles as Deal does, and spends nothing. With an error it still says who was skipped.
func (b *Board) Seating(ctx context.Context, roles []string, minModels int) (Seating, error) {
	seats, err := b.Deal(ctx, roles, minModels)
	r := b.roster(ctx)
	s := Seating{Preset: b.preset.name, Seats: append([]Seat{}, seats...), Reserve: []*Model{}, Skipped: append([]Skipped{}, r.skipped...)}
	for _, m := range r.usable {
		if !slices.ContainsFunc(seats, func(seat Seat) bool { return seat.Model == m }) {
			s.Reserve = append(s.Reserve, m)
		}
	}
	return s, err
}

// ProviderReport is the state of one provider, or of one of its accounts.
type ProviderReport struct {
	Name    string `json:"name"`
	Kind    string `json:"kind"`
	Account string `json:"account,omitempty"`
	Model   string `json:"default_model,omitempty"`
	State   string `json:"state"` // one of the State constants
	backends.Status
	Route     backends.Route `json:"route,omitzero"`
	KeySource string         `json:"key_source,omitempty"`
	Cooldowns []Cooldown     `json:"cooldowns,omitempty"`
}

// The states of a provider.
const (
	StateReady       = "ready"
	StateCooling     = "cooling" // some of its models are; the others are ready
	StateUnavailable = "unavailable"
	StateDisabled    = "disabled" // by disabled_providers or local_only
)

// Doctor probes every provider side by side, and spends nothing.
func (b *Board) Doctor(ctx context.Context) []ProviderReport { return b.examine(ctx, b.providers) }

// Examine is Doctor for the providers named, or for all if none is.
func (b *Board) Examine(ctx context.Context, names ...string) ([]ProviderReport, error) {
	var providers []*provider
	for _, name := range names {
		p, err := b.provider(name)
		if err != nil {
			return nil, err
		}
		providers = append(providers, p)
	}
	if providers == nil {
		providers = b.providers
	}
	return b.examine(ctx, providers), context.Cause(ctx)
}

func (b *Board) examine(ctx context.Context, providers []*provider) (reports []ProviderReport) {
	each(providers, func(p *provider) {
		if b.barred(ctx, p).Detail == "" {
			p.probe(ctx)
		}
	})
	for _, p := range providers {
		report := ProviderReport{Name: p.Name, Kind: p.Kind, Model: p.DefaultModel, State: StateDisabled, Status: b.barred(ctx, p)}
		if report.Detail != "" {
			reports = append(reports, report)
			continue
		}
		for _, a := range p.accounts {
			report.Account, report.Status, report.Route, report.KeySource = a.dir, a.status, a.route(ctx), p.KeySource
			report.Detail, report.Cooldowns = b.mask(report.Detail), activeCooldowns(cooldownDir(p, a))
			switch {
			case !report.Ready:
				report.State = StateUnavailable
			case len(report.Cooldowns) > 0:
				report.State, report.Remedy = StateCooling, "wait, or "+tryAnyway
			default:
				report.State = StateReady
			}
			reports = append(reports, report)
		}
	}
	return reports
}

// barred says why the settings rule a provider out. It is the zero Status if they do not.
func (b *Board) barred(ctx context.Context, p *provider) backends.Status {
	switch {
	case p.disabled:
		return backends.Status{Detail: "in disabled_providers", Remedy: "take it out of that list"}
	case b.opts.User.LocalOnly && !p.isLocal(ctx):
		return backends.Status{Detail: "not on this machine", Remedy: "turn local_only off"}
	}
	return backends.Status{}
}

func activeCooldowns(dir string) (list []Cooldown) {
	files, _ := os.ReadDir(dir) // mostly there is none
	for _, f := range files {
		if c := readCooldown(filepath.Join(dir, f.Name())); c.active() && filepath.Ext(f.Name()) == ".json" {
			list = append(list, c)
		}
	}
	slices.SortFunc(list, func(x, y Cooldown) int { return strings.Compare(x.Model, y.Model) })
	return list
}
