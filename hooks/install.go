package hooks

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gitreview/internal/fault"
)

// Install makes git run the gate in every worktree of the repository around dir. Where someone else owns the hooks
// and does not call the gate, it writes nothing and returns an error that wraps a *ManagedError.
func Install(dir string, o Options) (Report, error) {
	names, err := o.names()
	if err != nil {
		return Report{}, err
	}
	s, err := locate(dir)
	if err != nil {
		return Report{}, err
	}
	if why := s.unusable(); why != "" {
		return Report{}, fault.Refused.Errorf("%s", why)
	}
	if m := s.manager(names); m != nil {
		return s.installBeside(m, names)
	}
	unlock, err := s.lock()
	if err != nil {
		return Report{}, err
	}
	defer unlock()
	report := Report{Dir: s.Hooks}
	for _, name := range names {
		result, err := s.install(shim{name: name, binary: filepath.ToSlash(o.Binary)})
		if err != nil {
			return report, fmt.Errorf("install the %s hook: %w; make %s writable and try again", name, err, s.Hooks)
		}
		report.Hooks = append(report.Hooks, result)
	}
	return report, nil
}

func (o Options) names() ([]string, error) {
	if !filepath.IsAbs(o.Binary) || strings.ContainsAny(o.Binary, "\n\x00") {
		return nil, fault.Usage.Errorf("a hook cannot call %q; run git-review from an absolute path with no line break in it", o.Binary)
	}
	names := []string{preCommit, commitMsg}
	for _, name := range o.Extra {
		if !slices.Contains(hookNames(), name) {
			return nil, fault.Unknown("hook", name, hookNames())
		}
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names, nil
}

// installBeside succeeds only if there is nothing left to do.
func (s site) installBeside(m manager, names []string) (Report, error) {
	report := Report{Dir: s.Hooks, Manager: m.name()}
	if refusal := s.advise(m, names); refusal != nil {
		return report, fault.Refused.Errorf("%w", refusal)
	}
	for _, name := range names {
		result := Result{Name: name, Action: Unchanged}
		if file := m.caller(name); file != "" {
			result = s.present(name, file)
		}
		report.Hooks = append(report.Hooks, result)
	}
	return report, nil
}

func (s site) present(name, file string) Result {
	return Result{name, Present, s.show(file) + " already calls git-review"}
}

func (s site) install(next shim) (result Result, err error) {
	if err := os.MkdirAll(s.Hooks, 0o755); err != nil {
		return result, err
	}
	path, keepAs := s.path(next.name), ""
	result = Result{Name: next.name, Action: Installed}
	switch old, ours := readShim(path); {
	case ours:
		result.Action = Updated
		if old.saved != "" && exists(s.path(old.saved)) {
			next.saved, next.shell = old.saved, sourcingShell(s.path(old.saved))
		}
	case executable(path) && scriptCalls(path, next.name):
		return s.present(next.name, path), nil
	case exists(path):
		if next.saved, err = saveName(s.Hooks, next.name); err != nil {
			return result, err
		}
		result.Action, next.shell, keepAs = Chained, sourcingShell(path), s.path(next.saved)
	}
	if next.saved != "" {
		result.Detail = "the hook that was there runs first, from " + s.show(s.path(next.saved))
	}
	link(s.Hooks, next)
	if keepAs == "" && executable(path) && readText(path) == next.render() {
		result.Action = Unchanged
		return result, nil
	}
	return result, writeScript(path, next.render(), keepAs)
}
