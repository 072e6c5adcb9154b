// Package registry owns the list of built-in providers, and turns any provider's description into a backend.
package registry

import (
	"cmp"
	"slices"
	"strings"

	"gitreview/backends"
	"gitreview/backends/agent"
	"gitreview/backends/api"
	"gitreview/internal/auth"
	"gitreview/internal/fault"
)

// Builtin returns the built-in providers in the order of discovery, without their keys.
// Their base URL variables are read wherever keys are, so that a gateway's key and address stay together.
func Builtin() []backends.Provider {
	var providers []backends.Provider
	for _, r := range rows() {
		address, _, _ := auth.Variable(r.BaseURLEnv...) // looking up the key reports an unreadable .env file
		providers = append(providers, backends.Provider{
			Name: r.Name, Kind: r.Kind, BaseURL: r.complete(address), KeyEnv: slices.Clone(r.KeyEnv),
			DefaultModel: r.Model, ContextTokens: r.ContextTokens,
		})
	}
	return providers
}

// Canonical returns the built-in provider's name for one of its aliases, and any other name as it is.
func Canonical(name string) string {
	if r, ok := find(func(r row) bool { return slices.Contains(r.Aliases, name) }); ok {
		return r.Name
	}
	return name
}

// IsAgent reports whether a kind is an agent CLI, which has its own login. The exec kind is not one.
func IsAgent(kind string) bool { return kind != "exec" && slices.Contains(agent.Kinds(), kind) }

// Address returns the base URL at which an API provider is reached.
func Address(p backends.Provider) string { return rowFor(p).complete(p.BaseURL) }

// New returns a provider's backend. It starts no process and uses no network.
func New(p backends.Provider) (backends.Backend, error) {
	apiKinds := []string{"openai", "anthropic", "gemini"}
	switch {
	case p.Kind == "":
		return nil, fault.Usage.Errorf("provider %s has no kind; set kind under [providers.%[1]s] to %s or exec", p.Name, strings.Join(apiKinds, ", "))
	case slices.Contains(agent.Kinds(), p.Kind):
		return agent.New(p)
	case !slices.Contains(apiKinds, p.Kind):
		return nil, fault.Usage.Errorf("provider %s: %w", p.Name, fault.Unknown("kind", p.Kind, append(apiKinds, agent.Kinds()...)))
	}
	r := rowFor(p)
	p.BaseURL = r.complete(p.BaseURL)
	if r.hosts(p.BaseURL) {
		p.DefaultModel = cmp.Or(p.DefaultModel, r.Model)
	}
	return api.New(p, r.quirksAt(p.BaseURL))
}
