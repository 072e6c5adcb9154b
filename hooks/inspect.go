package hooks

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"gitreview/internal/proc"
)

// Inspect says whether a commit in the worktree around dir would pass through the gate. It writes nothing.
func Inspect(dir string) (Status, error) {
	s, err := locate(dir)
	if err != nil {
		return Status{}, err
	}
	status := Status{Dir: s.Hooks, Own: s.own()}
	m := s.manager([]string{preCommit, commitMsg})
	if m != nil {
		status.Manager = m.name()
	}
	status.Detail = cmp.Or(s.unusable(), s.problem(m, preCommit), s.problem(m, commitMsg))
	status.Live = status.Detail == ""
	return status, nil
}

// own names what runs before the gate in the pre-commit hook.
func (s site) own() string {
	path := s.path(preCommit)
	if old, ours := readShim(path); ours {
		path = s.path(old.saved)
	}
	if !executable(path) {
		return ""
	}
	switch m := s.manager([]string{preCommit}).(type) {
	case nil, folder:
		return s.show(path)
	default:
		return m.name()
	}
}

// problem returns why one hook does not reach the gate, as "cause; remedy", or "".
func (s site) problem(m manager, name string) string {
	const install = "; run: git review install"
	path := s.path(name)
	old, ours := readShim(path)
	if !ours && executable(path) && strings.Contains(readText(path), marker) && scriptCalls(path, name) { // edited
		old, ours = shimFields(readText(path)), true
	}
	switch {
	case ours && !executable(path):
		return s.show(path) + " is not executable, so git ignores it" + install
	case ours && !executable(old.binary) && !onPath():
		return fmt.Sprintf("the %s hook calls %s, which is gone, so it refuses everything%s", name, old.binary, install)
	case ours:
		return ""
	case m != nil:
		return s.managedProblem(m, name)
	case executable(path) && scriptCalls(path, name):
		return pathProblem(name)
	case exists(path):
		return s.show(path) + " is not git-review's hook" + install
	}
	return "there is no " + name + " hook" + install
}

func (s site) managedProblem(m manager, name string) string {
	if m.caller(name) == "" {
		if !exists(s.Hooks) {
			return fmt.Sprintf("core.hooksPath leads to %s, which is missing in this worktree, so git runs no hook; create it, or make that path absolute", s.Hooks)
		}
		return fmt.Sprintf("%s owns the %s hook and does not call git-review; git review install prints the lines to add", m.name(), name)
	}
	if commands := m.activate(name); len(commands) > 0 {
		return fmt.Sprintf("%s does not run the gate's %s hook in this worktree; run: %s", m.name(), name, strings.Join(commands, " && "))
	}
	if variable := strings.ToUpper(m.name()); (variable == "HUSKY" || variable == "LEFTHOOK") && os.Getenv(variable) == "0" {
		return fmt.Sprintf("%s=0 turns the hooks off; unset it", variable)
	}
	return pathProblem(name)
}

func pathProblem(name string) string {
	if onPath() {
		return ""
	}
	return "the " + name + " hook calls git review, which is not on PATH; add its folder to PATH"
}

func onPath() bool {
	_, err := proc.LookPath("git-review")
	return err == nil
}
