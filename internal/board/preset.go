package board

import (
	"cmp"
	"slices"
	"strings"

	"gitreview/internal/config"
	"gitreview/internal/fault"
	"gitreview/lenses"
)

type preset struct {
	name    string
	roles   int
	effort  string
	doubled []string // the roles that get two models
}

var presets = []preset{
	{name: "light", roles: 3, effort: "medium"},
	{name: "standard", roles: 6, effort: "high"},
	{name: "heavy", roles: 10, effort: "xhigh", doubled: []string{"correctness", "security"}},
}

func (b *Board) readPreset() error {
	name := cmp.Or(b.opts.Preset, b.opts.User.Preset)
	i := slices.IndexFunc(presets, func(p preset) bool { return strings.EqualFold(p.name, name) })
	if i < 0 {
		return fault.Unknown("preset", name, config.Presets)
	}
	if b.opts.Pool < 0 {
		return fault.Usage.Errorf("--pool is %d; make it 1 or more", b.opts.Pool)
	}
	b.preset = presets[i]
	b.preset.roles = min(cmp.Or(b.opts.Pool, b.preset.roles), len(lenses.BuiltIn()))
	if b.opts.Preset == "" { // a flag outranks a setting
		b.preset.effort = cmp.Or(b.opts.User.Effort, b.preset.effort)
	}
	return nil
}

// Roles returns the preset's roles, widened or narrowed by Pool, and then the pinned ones.
func (b *Board) Roles() []string {
	roles := lenses.BuiltIn()[:b.preset.roles]
	for _, p := range b.pins {
		if !slices.Contains(roles, p.role) {
			roles = append(roles, p.role)
		}
	}
	return roles
}

// ModelsPerRole returns how many models the preset wants in a role.
func (b *Board) ModelsPerRole(role string) int {
	if slices.Contains(b.preset.doubled, role) {
		return 2
	}
	return 1
}

func (b *Board) readEfforts() error {
	b.efforts = map[string]string{}
	for _, item := range items(b.opts.Effort) {
		name, level := "", item
		if before, after, ok := strings.Cut(item, "="); ok {
			p, err := b.provider(before)
			if err != nil {
				return err
			}
			name, level = p.Name, after
		}
		level = strings.ToLower(strings.TrimSpace(level))
		if !slices.Contains(config.Efforts, level) {
			return fault.Unknown("effort", level, config.Efforts)
		}
		b.efforts[name] = level
	}
	return nil
}

// effort ranks the flag for one provider, the flag for all, the pin, and the setting or preset.
func (b *Board) effort(role string, m *Model) string {
	var pinned string
	for _, p := range b.pins {
		if p.role == role && p.model == m {
			pinned = p.effort
		}
	}
	return cmp.Or(b.efforts[m.Provider], b.efforts[""], pinned, b.preset.effort)
}
