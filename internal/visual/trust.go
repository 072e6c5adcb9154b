package visual

import (
	"gitreview/internal/fault"
	"gitreview/internal/visual/project"
)

// Standing is where a project's checks stand with the user.
type Standing struct {
	V      int          `json:"v"`
	Checks []CheckState `json:"checks"`
}

// CheckState is one version of a check.
type CheckState struct {
	Name        string   `json:"name"`
	Source      string   `json:"source"`
	State       string   `json:"state"` // data (it runs nothing), trusted, untrusted or broken
	Description string   `json:"description,omitempty"`
	Command     []string `json:"command,omitempty"`
	Scripts     []string `json:"scripts,omitempty"`
	ID          string   `json:"sha256,omitempty"`
	Error       string   `json:"error,omitempty"`
}

// Trust allows the commands of the named checks as they are now, or with revoke no longer. Given no name, it changes
// nothing and lists every check.
func Trust(dir string, names []string, revoke bool) (*Standing, error) {
	if revoke && len(names) == 0 {
		return nil, fault.Usage.Errorf("--revoke needs a check's name; git review visual trust lists them")
	}
	w, err := open(dir, "")
	if w != nil {
		defer w.Close()
	}
	if err != nil {
		return nil, err
	}
	checks, err := project.Load(w, dir, names...)
	if err != nil {
		return nil, err
	}
	named := len(names) > 0
	for _, c := range checks {
		if named && !revoke && c.Broken != nil {
			return nil, fault.Usage.Errorf("check %s cannot be trusted: %w", c.Name, c.Broken)
		}
	}
	standing := &Standing{V: 1, Checks: []CheckState{}}
	for _, c := range checks {
		if revoke {
			err = c.Revoke()
		} else if named && c.Command != nil {
			err = c.Trust()
		}
		if err != nil {
			return nil, err
		}
		standing.Checks = append(standing.Checks, stateOf(c))
	}
	return standing, nil
}

func stateOf(c *project.Check) CheckState {
	s := CheckState{Name: c.Name, Source: c.Source, Description: c.Description, Command: c.Command, Scripts: c.Scripts(), ID: c.ID()}
	switch {
	case c.Broken != nil:
		s.State, s.ID, s.Error = "broken", "", c.Broken.Error()
	case c.Command == nil:
		s.State = "data"
	case c.Trusted():
		s.State = "trusted"
	default:
		s.State = "untrusted"
	}
	return s
}
