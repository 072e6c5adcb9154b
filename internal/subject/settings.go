package subject

import (
	"slices"

	"gitreview/internal/config"
	"gitreview/internal/git"
	"gitreview/lenses"
)

// Settings is every value in force for a commit, with its source.
type Settings struct {
	V        int              `json:"v"`
	Settings []config.Setting `json:"settings"`
	Notices  []string         `json:"notices,omitempty"`
}

// ReadSettings returns the user's settings and, inside a repository, its policy and lenses.
func ReadSettings(dir string) (*Settings, error) {
	w, err := open(git.At(dir), dir, "")
	if err != nil {
		return nil, err
	}
	defer w.Close()
	if layout, _ := w.Repo.Layout(); layout.GitDir == "" {
		return &Settings{V: 1, Settings: w.User.Settings(w.User.Policy)}, nil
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
	result := &Settings{1, w.User.Settings(s.Settings), s.Differences()}
	for _, lens := range set.Hashes() {
		if lens.Hash != "" {
			value := map[bool]string{true: "extends the built-in lens", false: "a role of its own"}[slices.Contains(lenses.BuiltIn(), lens.Role)]
			result.Settings = append(result.Settings, config.Setting{Key: "lenses." + lens.Role, Value: value, Source: from.Name + ":" + lenses.Dir})
		}
	}
	for _, seat := range w.User.Board {
		if err := set.Check(seat.Role); err != nil {
			return nil, err
		}
	}
	return result, nil
}
