package gate

import (
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
)

// Policy is what a repository demands.
type Policy struct {
	MinRoles     int
	MinModels    int
	TrivialLines int
	AllowWaiver  bool
	Rules        []Rule
	Exclude      Patterns
	NeverSend    Patterns

	AllowSelfReview bool // self-reported credits and fixes count
}

// Lens is a role, and the hash of what the repository adds to it.
type Lens struct{ Role, Hash string }

// Rule demands more, or less, for some paths. A nil number leaves the general one in force.
type Rule struct {
	Match     Patterns
	Roles     []string
	MinRoles  *int
	MinModels *int
}

// Patterns selects paths, as the lines of a .gitignore at the top of the repository would.
type Patterns []gitignore.Pattern

// NewPatterns parses patterns.
func NewPatterns(lines ...string) (p Patterns) {
	for _, line := range lines {
		if after, ok := strings.CutPrefix(line, "./"); ok {
			line = "/" + after
		}
		p = append(p, gitignore.ParsePattern(line, nil))
	}
	return p
}

// Match says whether a file is selected.
func (p Patterns) Match(path Path) bool {
	return len(p) > 0 && gitignore.NewMatcher(p).Match(strings.Split(string(path), "/"), false)
}

// Need is what one file must have been seen by.
type Need struct {
	Roles     []string
	MinRoles  int
	MinModels int
}

// Need returns the demand on a path. Where several rules match, the strictest holds.
func (p Policy) Need(path Path) Need {
	n := Need{MinRoles: -1, MinModels: -1}
	for _, r := range p.Rules {
		if !r.Match.Match(path) {
			continue
		}
		n.Roles = union(n.Roles, r.Roles)
		if r.MinRoles != nil {
			n.MinRoles = max(n.MinRoles, *r.MinRoles)
		}
		if r.MinModels != nil {
			n.MinModels = max(n.MinModels, *r.MinModels)
		}
	}
	if n.MinRoles < 0 {
		n.MinRoles = p.MinRoles
	}
	if n.MinModels < 0 {
		n.MinModels = p.MinModels
		if n.MinRoles == 0 && len(n.Roles) == 0 {
			n.MinModels = 0
		}
	}
	return n
}

// MetBy says whether a cover is enough.
func (n Need) MetBy(c Cover) bool {
	roles := c.Roles()
	lacks := func(role string) bool { return !slices.Contains(roles, role) }
	return len(roles) >= n.MinRoles && c.Width >= n.MinModels && !slices.ContainsFunc(n.Roles, lacks)
}

// Lacking returns the roles to add to those at hand: the ones that a need names, then the usual ones to make up its number.
func (j *Judge) Lacking(n Need, have []string) []string { return n.Lacking(have, j.lenses()) }

// Lacking is the judge's, for lenses that are given.
func (n Need) Lacking(have []string, lenses []Lens) (roles []string) {
	add := func(role string) {
		if !slices.Contains(have, role) && !slices.Contains(roles, role) {
			roles = append(roles, role)
		}
	}
	for _, role := range n.Roles {
		add(role)
	}
	for _, lens := range lenses {
		if len(have)+len(roles) < n.MinRoles {
			add(lens.Role)
		}
	}
	return roles
}

// union returns the sorted set of two lists' members.
func union(a, b []string) []string {
	both := slices.Concat(a, b)
	slices.Sort(both)
	return slices.Compact(both)
}
