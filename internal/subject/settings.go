package subject

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gitreview/internal/config"
	"gitreview/internal/git"
	"gitreview/lenses"
)

// Settings is every value in force for a commit, with its source.
type Settings struct {
	V        int              `json:"v"`
	Settings []config.Setting `json:"settings"`
	Notices  []string         `json:"notices,omitempty"`

	User   *config.User  `json:"-"`
	Policy config.Policy `json:"-"`
	Lenses lenses.Set    `json:"-"`
}

// PolicySource says where the policy in force was read.
func (s *Settings) PolicySource() string { return policySource(s.Policy) }

func policySource(p config.Policy) string { return cmp.Or(p.Source.Name, "the defaults") }

// ReadSettings returns the user's settings and, inside a repository, its policy and lenses.
func ReadSettings(dir string) (*Settings, error) {
	w, err := open(git.At(dir), dir, "")
	if err != nil {
		return nil, err
	}
	defer w.Close()
	if layout, _ := w.Repo.Layout(); layout.GitDir == "" {
		result := &Settings{V: 1, Settings: w.User.Settings(w.User.Policy), User: w.User, Policy: w.User.Policy}
		return result, result.checkPins()
	}
	s := &Subject{Workspace: w}
	if s.Head, err = w.Head(); err != nil {
		return nil, err
	}
	s.PolicyFrom = Source{s.Head, "HEAD"}
	if err := s.ready(); err != nil {
		return nil, err
	}
	set, err := s.LensSet()
	if err != nil {
		return nil, err
	}
	from, _ := s.LensFrom()
	result := &Settings{1, w.User.Settings(s.Settings), s.Differences(), w.User, s.Settings, set}
	for _, lens := range set.Hashes() {
		if lens.Hash != "" {
			value := map[bool]string{true: "extends the built-in lens", false: "a role of its own"}[slices.Contains(lenses.BuiltIn(), lens.Role)]
			result.Settings = append(result.Settings, config.Setting{Key: "lenses." + lens.Role, Value: value, Source: from.Name + ":" + lenses.Dir})
		}
	}
	return result, result.checkPins()
}

func (s *Settings) checkPins() error {
	for _, seat := range s.User.Board {
		if err := s.Lenses.Check(strings.ToLower(strings.TrimSpace(seat.Role))); err != nil {
			return fmt.Errorf("%s: [[board]]: %w", s.User.Source.Name, err)
		}
	}
	return nil
}
