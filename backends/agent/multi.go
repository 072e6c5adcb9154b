package agent

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"gitreview/backends"
)

// multi is the state of a CLI that reaches many vendors, and names its models VENDOR/MODEL.
type multi struct {
	stored map[string]storedLogin // by vendor
	config string                 // the text of its settings and provider files
}

type storedLogin struct{ Type string }

// keysFor lists the keys that a model may need. A vendor with a stored login needs none.
func (m multi) keysFor(model string) []string {
	named, _, ok := strings.Cut(model, "/")
	return keysWhere(func(vendor, key string) bool {
		_, stored := m.stored[vendor]
		switch {
		case strings.Contains(m.config, key):
			return true
		case ok:
			_, stored = m.stored[named]
			return !stored && strings.HasPrefix(named, vendor)
		}
		// The CLI chooses the vendor. If it has a login, a key must not lure it to a billed one.
		return !stored && (len(m.stored) == 0 || strings.Contains(m.config, vendor))
	})
}

func (m multi) login(model string) login {
	found := login{destination: "the model's provider", keys: m.keysFor(model)}
	vendors := slices.Sorted(maps.Keys(m.stored))
	if named, _, ok := strings.Cut(model, "/"); ok {
		found.destination = named
		vendors = slices.DeleteFunc(vendors, func(vendor string) bool { return vendor != named })
	}
	billing := map[string]bool{}
	for _, vendor := range vendors {
		switch m.stored[vendor].Type {
		case "oauth":
			billing[backends.Subscription] = true
		case "api", "api_key":
			billing[backends.Billed] = true
		default:
			billing[backends.UnknownCost] = true
		}
	}
	if len(vendors) > 0 {
		found.ready, found.detail = true, "signed in to "+strings.Join(vendors, ", ")
	}
	// Any of these may be the one that a seat's own model picks.
	if key := firstSet(slices.Concat(found.keys, m.reachable(model))...); key != "" {
		found.ready, found.detail, billing[backends.Billed] = true, cmp.Or(found.detail, "uses the API key in "+key), true
	}
	if strings.Contains(strings.ToLower(m.config), "baseurl") {
		found.ready, found.detail = true, cmp.Or(found.detail, "uses a provider of its own settings")
		found.destination = "the provider in its settings"
		billing[backends.UnknownCost] = true
	}
	if len(billing) == 1 {
		found.billing = slices.Collect(maps.Keys(billing))[0]
	}
	return found
}

// reachable lists the keys that some seat could be given, where the provider names no model for all of them.
func (m multi) reachable(model string) []string {
	return keysWhere(func(vendor, _ string) bool {
		_, stored := m.stored[vendor]
		return model == "" && !stored
	})
}
