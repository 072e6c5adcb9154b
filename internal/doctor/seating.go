package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"gitreview/gate"
	"gitreview/internal/board"
	"gitreview/internal/checks"
	"gitreview/internal/fault"
	"gitreview/internal/subject"
)

// Seating is who would sit where in a review. Its JSON form is a public interface.
type Seating struct {
	V int `json:"v"`
	board.Seating
	Policy  string   `json:"policy"` // where it was read
	Needs   []Need   `json:"needs"`  // of any file, and then of the paths that have a rule
	Notices []string `json:"notices,omitempty"`
	Error   string   `json:"error,omitempty"` // why a review would send nothing
}

// Need is what the policy asks for some paths.
type Need struct {
	Match     []string `json:"match"`
	Roles     []string `json:"roles"`
	MinRoles  int      `json:"min_roles"`
	MinModels int      `json:"min_models"`
}

// Seat deals the board as a review would for a file that has no rule of its own. Roles, if given, are seated exactly.
// Where a review would send nothing, there is both a Seating and an error.
func Seat(ctx context.Context, dir string, o board.Options, roles []string) (*Seating, error) {
	settings, err := subject.ReadSettings(dir)
	if err != nil {
		return nil, err
	}
	o.User, o.Mask = settings.User, checks.Mask
	b, err := board.New(o)
	if err := cmp.Or(err, settings.Lenses.Check(roles...)); err != nil {
		return nil, err
	}
	g := settings.Policy.Gate
	s := &Seating{V: 1, Policy: settings.PolicySource(), Notices: settings.Notices, Needs: []Need{{[]string{"*"}, []string{}, g.MinRoles, g.MinModels}}}
	for _, rule := range g.Paths {
		s.Needs = append(s.Needs, Need{rule.Match, append([]string{}, rule.Roles...), *cmp.Or(rule.MinRoles, &g.MinRoles), *cmp.Or(rule.MinModels, &g.MinModels)})
	}
	if len(roles) == 0 {
		roles = b.Roles()
		roles = append(roles, gate.Need{MinRoles: g.MinRoles}.Lacking(roles, settings.Lenses.Hashes())...)
	}
	if len(roles) < g.MinRoles {
		s.Notices = append(s.Notices, fmt.Sprintf("these roles cannot meet the policy, which needs %d", g.MinRoles))
	}
	if s.Seating, err = b.Seating(ctx, roles, g.MinModels); err != nil && !errors.Is(err, board.ErrNoModel) {
		return nil, err
	}
	if models, _ := b.Models(ctx); err == nil {
		err = enough(models, g.MinModels)
	}
	if err != nil {
		s.Error = err.Error()
	}
	return s, err
}

func enough(models []*board.Model, need int) error {
	var ids []string
	for _, m := range models {
		ids = append(ids, m.ID)
	}
	if slices.Sort(ids); len(slices.Compact(slices.Clone(ids))) < need {
		return fault.Undecided.Errorf("the policy needs %d models and the board has %d; list another under models in your config.toml, or with -m", need, len(slices.Compact(ids)))
	}
	return nil
}
