package hooks

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"gitreview/internal/fspath"
)

// reachable returns a script's lines up to the first that ends it for certain.
func reachable(lines []string) []string {
	ends := regexp.MustCompile(`^(exit\b|exec +[^\d<> ])`)
	if i := slices.IndexFunc(lines, ends.MatchString); i >= 0 {
		return lines[:i+1]
	}
	return lines
}

// scriptCalls says whether a script gets to a call of the gate.
func scriptCalls(path, hook string) bool { return calls(reachable(readLines(path)), hook) }

// scriptAddition returns where a line goes so that it runs last in a script, and the script keeps its veto.
func (s site) scriptAddition(path, line string) Addition {
	lines := reachable(readLines(path))
	a := Addition{File: s.show(path), After: len(lines), Lines: line + " || exit\n"}
	if len(lines) == 0 {
		a.Lines = shebang + a.Lines
		return a
	}
	const keepVeto = "[ $? -eq 0 ] || exit 1\n"
	switch last := strings.TrimSpace(lines[len(lines)-1]); {
	case strings.HasPrefix(lines[0], "#!") && !regexp.MustCompile(`\b(ba|da|k|z)?sh\b`).MatchString(lines[0]):
		a.Lines, a.Note = line+"\n", "which is not a shell script, run this last and fail if it fails"
	case last == "exit 0":
		a.After--
	case len(reachable([]string{last, ""})) == 1:
		a.Lines, a.Note = keepVeto+a.Lines, "make the script go on past `"+last+"` when all is well, and end it with"
	default:
		a.Lines = keepVeto + a.Lines
	}
	return a
}

// optIn is the setting by which a repository asks a shared hook for the gate.
const optIn = "review.gate"

// folder is a hooks folder outside the git directory: part of the working tree, or shared with other repositories.
type folder struct{ site }

func (f folder) shared() bool {
	return !fspath.Within(f.Hooks, f.Top) && (filepath.Base(f.CommonDir) != ".git" || !fspath.Within(f.Hooks, filepath.Dir(f.CommonDir)))
}

func (f folder) name() string {
	if f.shared() {
		return "the shared folder " + f.Hooks
	}
	return "the folder " + f.show(f.Hooks)
}

func (f folder) caller(hook string) string {
	if !scriptCalls(f.path(hook), hook) {
		return ""
	}
	return f.path(hook)
}

func (f folder) addition(hook string) Addition {
	line := command(hook, `"$@"`)
	if f.shared() {
		line = `[ "$(git config --type=bool ` + optIn + `)" != true ] || ` + line
	}
	return f.scriptAddition(f.path(hook), line)
}

func (f folder) activate(hook string) (commands []string) {
	path := f.path(hook)
	if !executable(path) {
		commands = append(commands, "chmod +x "+quote(f.show(path)))
	}
	if f.shared() && f.caller(hook) == "" || strings.Contains(readText(path), optIn) {
		value, _ := f.repo.Config(optIn)
		if !slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(value)) {
			commands = append(commands, "git config "+optIn+" true")
		}
	}
	return commands
}

// husky, from version 9, points git at .husky/_, whose generated hooks run the scripts in .husky with sh -e.
type husky struct{ site }

func (husky) name() string { return "husky" }

func (h husky) script(hook string) string { return filepath.Join(filepath.Dir(h.Hooks), hook) }

func (h husky) caller(hook string) string {
	if !scriptCalls(h.script(hook), hook) {
		return ""
	}
	return h.script(hook)
}

func (h husky) addition(hook string) Addition {
	line := command(hook, `"$@"`)
	a := h.scriptAddition(h.script(hook), line)
	a.Lines = line + "\n"
	return a
}

func (h husky) activate(hook string) []string {
	if executable(h.path(hook)) {
		return nil
	}
	return []string{strings.TrimSuffix("npx husky "+quote(h.show(filepath.Dir(h.Hooks))), " .husky")}
}
