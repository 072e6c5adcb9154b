package board

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"gitreview/backends"
	"gitreview/backends/registry"
	"gitreview/internal/auth"
	"gitreview/internal/config"
	"gitreview/internal/fault"
)

const probeTimeout = 20 * time.Second

// provider is a built-in provider with the user's table laid over it, or one that a table defines.
type provider struct {
	backends.Provider
	table    config.Provider
	builtin  bool
	disabled bool
	slots    *slots

	opened   sync.Once
	keyErr   error
	withheld error      // why a stored key is not used
	accounts []*account // at least one, once opened
	probed   sync.Once
}

// account is one login or key of a provider.
type account struct {
	dir     string           // empty for the usual one
	backend backends.Backend // nil if it could not be made
	status  backends.Status
	blind   bool // the user says that it takes no images
}

func (b *Board) readProviders() error {
	for _, spec := range registry.Builtin() {
		b.providers = append(b.providers, &provider{Provider: spec, builtin: true})
	}
	for _, name := range slices.Sorted(maps.Keys(b.opts.User.Providers)) {
		p, err := b.provider(name)
		if err != nil {
			p = &provider{Provider: backends.Provider{Name: name}}
			b.providers = append(b.providers, p)
		}
		if err := p.adjust(b.opts.User.Providers[name]); err != nil {
			return err
		}
	}
	for _, name := range b.opts.User.DisabledProviders {
		p, err := b.provider(name)
		if err != nil {
			return fault.Usage.Errorf("disabled_providers: %w", err)
		}
		p.disabled = true
	}
	keyEnv := b.KeyVariables()
	var hidden []string
	for _, name := range keyEnv {
		if key := os.Getenv(name); len(key) >= 12 { // a placeholder such as "none" would blank out ordinary words
			hidden = append(hidden, key, "[key]")
		}
	}
	b.hideKeys = strings.NewReplacer(hidden...).Replace
	for _, p := range b.providers {
		p.OtherKeys = keyEnv
		p.slots = newSlots(p.Name, cmp.Or(p.table.MaxParallel, defaultParallel))
	}
	return nil
}

// KeyVariables names the variables in which a provider's key or a forge's token may be.
func (b *Board) KeyVariables() (names []string) {
	for _, p := range b.providers {
		names = append(names, p.KeyEnv...)
	}
	for _, f := range b.opts.User.Forges {
		names = append(names, f.TokenEnv)
	}
	return names
}

// provider finds a provider by its name or short name, in any letter case.
func (b *Board) provider(name string) (*provider, error) {
	name = strings.TrimSpace(name)
	var names []string
	for _, p := range b.providers {
		if strings.EqualFold(p.Name, name) || p.Name == registry.Canonical(strings.ToLower(name)) {
			return p, nil
		}
		names = append(names, p.Name)
	}
	return nil, fault.Unknown("provider", name, append(names, slices.Sorted(maps.Keys(b.opts.User.Aliases))...))
}

// Provider describes a provider as the settings leave it, without its key.
func (b *Board) Provider(name string) (backends.Provider, error) {
	p, err := b.provider(name)
	if err != nil {
		return backends.Provider{}, err
	}
	spec := p.Provider
	spec.Key, spec.KeySource = "", ""
	return spec, nil
}

// adjust applies the user's table. A provider of a new kind inherits nothing, least of all a key.
func (p *provider) adjust(t config.Provider) error {
	if kind := registry.Canonical(strings.ToLower(t.Kind)); kind != "" && kind != p.Kind {
		p.Provider, p.builtin = backends.Provider{Name: p.Name, Kind: kind}, false
	}
	p.table = t
	p.BaseURL = cmp.Or(t.BaseURL, p.BaseURL)
	p.DefaultModel = cmp.Or(t.Model, p.DefaultModel)
	p.ContextTokens = cmp.Or(t.ContextTokens, p.ContextTokens)
	p.Local = cmp.Or(t.Local, p.Local)
	if t.APIKeyEnv != "" {
		p.KeyEnv = []string{t.APIKeyEnv}
	}
	if len(t.Command) > 0 {
		p.Command = t.Command
	}
	switch {
	case p.Name == "" || strings.ContainsAny(p.Name, ":,= "):
		return fault.Usage.Errorf("the provider name %q is empty or holds a colon, comma, equals sign or space; rename it", p.Name)
	case p.Kind == "openai" && p.BaseURL == "":
		return fault.Usage.Errorf(`provider %s has no address; set base_url under [providers.%[1]s], such as "http://127.0.0.1:8080/v1"`, p.Name)
	}
	if _, err := registry.New(p.Provider); err != nil {
		return fault.Usage.Errorf("%w", err)
	}
	if p.isAPI() {
		p.BaseURL = registry.Address(p.Provider)
	}
	if len(t.Accounts) > 0 && !p.isAgent() {
		return fault.Usage.Errorf("provider %s has accounts, which only an agent CLI can; for a second key, define a second provider", p.Name)
	}
	for _, dir := range t.Accounts {
		// A relative one would be looked for in the repository under review.
		if !filepath.IsAbs(dir) && !strings.HasPrefix(filepath.ToSlash(dir), "~/") {
			return fault.Usage.Errorf("the account %q of provider %s is a relative path; give its directory in full, or from ~/", dir, p.Name)
		}
	}
	return nil
}

func (p *provider) isAgent() bool { return registry.IsAgent(p.Kind) }
func (p *provider) isAPI() bool   { return p.Kind != "exec" && !p.isAgent() }

// hasKey is also true of a key that cannot be used, so that the user hears why.
func (p *provider) hasKey() bool {
	if !p.isAPI() {
		return false
	}
	p.open()
	return p.Key != "" || p.keyErr != nil
}

func (p *provider) isLocal(ctx context.Context) bool {
	p.open()
	return p.accounts[0].route(ctx).Local
}

func (p *provider) accountDirs() []string {
	if len(p.table.Accounts) == 0 {
		return []string{""}
	}
	return p.table.Accounts
}

// open looks up the key and makes a backend for each account.
func (p *provider) open() {
	p.opened.Do(func() {
		if auth.TakesKey(p.Provider) {
			p.Key, p.KeySource, p.keyErr = auth.Key(p.Provider)
		}
		if errors.Is(p.keyErr, auth.ErrElsewhere) { // the new address may need no key
			p.withheld, p.keyErr = p.keyErr, nil
		}
		for _, dir := range p.accountDirs() {
			spec := p.Provider
			spec.Account = dir
			a := &account{dir: dir, blind: p.table.Vision != nil && !*p.table.Vision}
			backend, err := registry.New(spec)
			if err = cmp.Or(p.keyErr, err); err == nil {
				a.backend = backend
			} else {
				a.status.Detail, a.status.Remedy, _ = strings.Cut(err.Error(), "; ")
			}
			p.accounts = append(p.accounts, a)
		}
	})
}

// probe returns the first account that is ready, or else the first of all.
func (p *provider) probe(ctx context.Context) *account {
	p.open()
	p.probed.Do(func() {
		ctx, cancel := context.WithTimeout(ctx, probeTimeout)
		defer cancel()
		each(p.accounts, func(a *account) {
			if a.backend != nil {
				a.status = a.backend.Probe(ctx)
			}
			if p.withheld != nil {
				a.status.Detail += fmt.Sprintf(" (%v)", p.withheld)
			}
		})
	})
	return p.accounts[max(0, slices.IndexFunc(p.accounts, func(a *account) bool { return a.status.Ready }))]
}

func (a *account) route(ctx context.Context) backends.Route {
	if a.backend == nil {
		return backends.Route{}
	}
	route := a.backend.Route(ctx)
	route.Vision = route.Vision && !a.blind
	return route
}

// each calls f for all the items side by side.
func each[T any](list []T, f func(T)) {
	var wg sync.WaitGroup
	for _, item := range list {
		wg.Go(func() { f(item) })
	}
	wg.Wait()
}
