package view

import (
	"cmp"
	"fmt"
	"strings"

	"gitreview/internal/board"
	"gitreview/internal/doctor"
	"gitreview/internal/render"
)

// Doctor shows the set-up, and then the providers.
func Doctor(p *render.Page, r *doctor.Report) {
	for _, c := range r.Checks {
		mark := map[string]string{doctor.OK: "✓", doctor.Warning: "!", doctor.Failed: "✗"}[c.State]
		entry(p, mark, len("repository"), c.Name, c.Detail, c.Remedy)
	}
	if len(r.Providers) > 0 {
		p.Gap()
		p.Line("%s", p.In(render.Strong, "Providers"))
		Providers(p, r.Providers)
	}
}

// Providers shows the state of each provider, and how to mend it.
func Providers(p *render.Page, reports []board.ProviderReport) {
	width := 0
	for _, r := range reports {
		width = max(width, len(r.Name))
	}
	for _, r := range reports {
		detail := r.Detail
		if r.Account != "" {
			detail = r.Account + ": " + detail
		}
		if r.Ready {
			if r.KeySource != "" && !strings.Contains(detail, r.KeySource) {
				detail += ", key from " + r.KeySource
			}
			detail += fmt.Sprintf("\nsends to %s (%s)", r.Route.Destination, r.Route.Billing)
			if r.Model != "" {
				detail += ", model " + r.Model
			}
		}
		for _, c := range r.Cooldowns {
			detail += fmt.Sprintf("\n%s is %s", c.Model, c)
		}
		mark := map[string]string{board.StateReady: "✓", board.StateCooling: "!"}[r.State]
		entry(p, cmp.Or(mark, "·"), width, r.Name, detail, r.Remedy)
	}
}

// entry adds a marked name, what is so of it, and what to do about that.
func entry(p *render.Page, mark string, width int, name, detail, remedy string) {
	if remedy != "" {
		detail += "; " + remedy
	}
	style := map[string]render.Style{"!": render.Warn, "✗": render.Bad, "·": render.Faint}[mark]
	p.Prose(0, style, fmt.Sprintf("%s %-*s  ", mark, width, name), detail)
}

// Seating shows who would sit where, and what the policy needs.
func Seating(p *render.Page, s *doctor.Seating) {
	rows := [][]string{{"role", "model", "effort", "sends to"}}
	for _, seat := range s.Seats {
		rows = append(rows, []string{seat.Role, modelName(seat.Model), seat.Effort, fmt.Sprintf("%s (%s)", seat.Model.Route.Destination, seat.Model.Route.Billing)})
	}
	if len(s.Seats) > 0 {
		p.Table(rows)
		p.Gap()
	}
	var reserve []string
	for _, m := range s.Reserve {
		reserve = append(reserve, modelName(m))
	}
	p.Prose(0, render.Plain, "Preset:  ", s.Preset)
	p.Prose(0, render.Plain, "Reserve: ", cmp.Or(strings.Join(reserve, ", "), "none"))
	for _, skipped := range s.Skipped {
		p.Prose(0, render.Plain, "Skipped: ", skipped.String())
	}
	needs := "from " + s.Policy
	for i, n := range s.Needs {
		paths, roles := strings.Join(n.Match, ", "), render.Count(n.MinRoles, "role")
		if i == 0 {
			paths = "any file"
		}
		if len(n.Roles) > 0 {
			roles += ", with " + strings.Join(n.Roles, " and ") + ","
		}
		needs += fmt.Sprintf("\n%s needs %s and %s", paths, roles, render.Count(n.MinModels, "model"))
	}
	p.Prose(0, render.Plain, "Policy:  ", needs)
	for _, text := range s.Notices {
		p.Prose(0, render.Plain, "Note:    ", text)
	}
}

// modelName adds the provider's default model, where the name leaves it out and it is known.
func modelName(m *board.Model) string {
	if m.Name == m.Provider && !strings.EqualFold(m.ID, m.Provider) {
		return fmt.Sprintf("%s (%s)", m.Name, m.ID)
	}
	return m.Name
}
