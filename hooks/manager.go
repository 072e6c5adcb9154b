package hooks

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// manager is whoever owns the hooks in our place: a tool that would overwrite a shim, or a folder that others share.
type manager interface {
	name() string
	// caller returns the file in which a hook is told to call the gate, or "".
	caller(hook string) string
	// addition returns the text that would tell it.
	addition(hook string) Addition
	// activate returns the commands still to run before git reaches that text.
	activate(hook string) []string
}

// manager returns the owner of any of these hooks, or nil. A tool that is configured but not installed owns nothing.
func (s site) manager(names []string) manager {
	for _, name := range names {
		script := readText(s.path(name))
		switch {
		case strings.Contains(script, lefthookMark):
			return lefthook{s}
		case strings.Contains(script, generatedBy+"pre-commit"):
			return framework{s, "pre-commit"}
		case strings.Contains(script, generatedBy+"prek"):
			return framework{s, "prek"}
		case strings.Contains(script, "SKIP_SIMPLE_GIT_HOOKS"):
			return simpleHooks{s}
		}
	}
	switch {
	case filepath.Base(s.Hooks) == "_" && (filepath.Base(filepath.Dir(s.Hooks)) == ".husky" || exists(s.path("husky.sh"))):
		return husky{s}
	case !s.private():
		return folder{s}
	}
	return nil
}

// advise returns what the user must do so that these hooks reach the gate, or nil if they do.
func (s site) advise(m manager, names []string) *ManagedError {
	e := &ManagedError{Manager: m.name()}
	for _, name := range names {
		if _, ours := readShim(s.path(name)); ours && s.problem(m, name) == "" {
			continue
		}
		if m.caller(name) == "" {
			e.add(m.addition(name))
		}
		for _, command := range m.activate(name) {
			if !slices.Contains(e.Commands, command) {
				e.Commands = append(e.Commands, command)
			}
		}
	}
	if len(e.Additions)+len(e.Commands) == 0 {
		return nil
	}
	return e
}

// add keeps a file's additions from last to first, so that pasting one does not move the next one's place.
func (e *ManagedError) add(a Addition) {
	for i, b := range e.Additions {
		switch {
		case a.File != b.File:
		case a.After == b.After && a.Note == b.Note:
			e.Additions[i].Lines += a.Lines
			return
		case a.After > b.After:
			e.Additions = slices.Insert(e.Additions, i, a)
			return
		}
	}
	e.Additions = append(e.Additions, a)
}

// command returns the call that a hook makes, given its manager's way of writing the hook's arguments.
func command(hook, arguments string) string {
	if hook == preCommit {
		arguments = ""
	}
	return strings.TrimSpace("git review hook " + hook + " " + arguments)
}

// calls says whether one of the lines calls the gate for a hook, outside a comment. An edited shim does too.
func calls(lines []string, hook string) bool {
	call := regexp.MustCompile(`^[^#]*(\bgit[ -]review(\.exe)?|\$review)['"]? +hook +` + hook + `\b`)
	return slices.ContainsFunc(lines, call.MatchString)
}

// firstFile returns the first of these files that is at the top of the working tree, or "".
func (s site) firstFile(names []string, accept func(path string) bool) string {
	for _, name := range names {
		if path := filepath.Join(s.Top, name); exists(path) && accept(path) {
			return path
		}
	}
	return ""
}

// generated says whether git would run a hook that holds a manager's mark.
func (s site) generated(hook, mark string) bool {
	return executable(s.path(hook)) && strings.Contains(readText(s.path(hook)), mark)
}
