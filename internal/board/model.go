package board

import (
	"cmp"
	"slices"
	"strings"

	"gitreview/backends"
	"gitreview/internal/fault"
)

// Model is one of a provider's models. A board has a single Model for each, so pointers can be compared.
type Model struct {
	Name          string         `json:"name"` // PROVIDER[:MODEL], aliases resolved
	ID            string         `json:"id"`   // its identity for counting, the same through any provider
	Provider      string         `json:"provider"`
	ContextTokens int            `json:"context_tokens,omitempty"` // 0: not known
	Route         backends.Route `json:"route"`

	provider   *provider
	asked      string // what the backend is asked for; empty leaves the choice to it
	discovered bool   // the user did not list it
}

// Room returns the bytes that the model's context leaves for a prompt, after its answer, up to most.
func (m *Model) Room(most int) int {
	if m.ContextTokens == 0 {
		return most
	}
	return min(most, (m.ContextTokens-min(m.ContextTokens/4, 16000))*BytesPerToken)
}

// pin is one [[board]] table.
type pin struct {
	role   string
	model  *Model
	effort string
}

func newModel(p *provider, part string) *Model {
	m := &Model{Name: p.Name, Provider: p.Name, ContextTokens: p.ContextTokens, provider: p, asked: cmp.Or(part, p.DefaultModel)}
	if part != "" {
		m.Name += ":" + part
	}
	m.ID = cmp.Or(identity(m.asked), strings.ToLower(p.Name))
	return m
}

// Kind returns the kind of its provider, such as claude or exec.
func (m *Model) Kind() string { return m.provider.Kind }

func (b *Board) readModels() error {
	specs := items(b.opts.Models)
	if b.flagged() && len(specs) == 0 {
		return fault.Usage.Errorf("-m names no model; give it PROVIDER or PROVIDER:MODEL")
	}
	if !b.flagged() {
		specs = items(b.opts.User.Models)
	}
	for _, spec := range specs {
		m, err := b.model(spec)
		if err != nil {
			return err
		}
		if b.flagged() && m.provider.disabled {
			return fault.Usage.Errorf("%s is in disabled_providers; take it out of that list, or name another model", m.Provider)
		}
		if !slices.Contains(b.named, m) {
			b.named = append(b.named, m)
		}
	}
	for _, s := range b.opts.User.Board {
		m, err := b.model(s.Model)
		if err != nil {
			return fault.Usage.Errorf("[[board]] %s: %w", s.Role, err)
		}
		b.pins = append(b.pins, pin{strings.ToLower(strings.TrimSpace(s.Role)), m, s.Effort})
	}
	return nil
}

// flagged says whether -m chose the board.
func (b *Board) flagged() bool { return len(b.opts.Models) > 0 }

// model resolves an alias or PROVIDER[:MODEL].
func (b *Board) model(spec string) (*Model, error) {
	var followed []string // an alias may share its provider's name, so none is followed twice
	for b.opts.User.Aliases[spec] != "" && !slices.Contains(followed, spec) {
		followed = append(followed, spec)
		spec = b.opts.User.Aliases[spec]
	}
	name, part, _ := strings.Cut(spec, ":")
	p, err := b.provider(name)
	switch {
	case err == nil:
		return b.intern(newModel(p, strings.TrimSpace(part))), nil
	case slices.Contains(followed, spec):
		return nil, fault.Usage.Errorf("the alias %q leads back to itself; make it PROVIDER or PROVIDER:MODEL", spec)
	case len(followed) > 0:
		return nil, fault.Usage.Errorf("alias %q: %w", followed[0], err)
	}
	return nil, err
}

// intern returns the listed or pinned Model that is the same as m, if there is one.
func (b *Board) intern(m *Model) *Model {
	for _, known := range slices.Concat(b.named, b.pinned()) {
		if known.provider == m.provider && strings.EqualFold(known.asked, m.asked) {
			return known
		}
	}
	return m
}

func (b *Board) pinned() (models []*Model) {
	for _, p := range b.pins {
		models = append(models, p.model)
	}
	return models
}
