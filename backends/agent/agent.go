// Package agent owns the providers that are programs: the agent CLIs, and any command that speaks the exec protocol.
//
// A CLI is described by a dialect, one file each. Everything else is shared: supervision, keys, output and failures.
package agent

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"gitreview/backends"
	"gitreview/internal/fault"
	"gitreview/internal/proc"
)

const execKind = "exec"

func dialects() map[string]dialect {
	return map[string]dialect{
		"claude": claude(), "codex": codex(), "gemini-cli": gemini(), "omp": omp(), "opencode": opencode(), "pi": pi(),
	}
}

// Kinds lists the kinds of provider that New accepts.
func Kinds() []string { return append(slices.Sorted(maps.Keys(dialects())), execKind) }

// New returns the backend for a provider of one of the Kinds. It starts no process.
func New(p backends.Provider) (backends.Backend, error) {
	if d, ok := dialects()[p.Kind]; ok {
		return newCLI(d, p), nil
	}
	if p.Kind != execKind {
		return nil, fault.Usage.Errorf("provider %q has the unknown kind %q; use one of %s", p.Name, p.Kind, strings.Join(Kinds(), ", "))
	}
	if len(p.Command) == 0 || p.Command[0] == "" {
		return nil, fault.Usage.Errorf(`provider %q has no command; add command = ["PROGRAM"] to its table`, p.Name)
	}
	return command{p}, nil
}

// locate returns a copy of argv with the program's absolute path. A relative one starts at our own working
// directory, so that it can never name a file of the snapshot.
func locate(argv []string) ([]string, error) {
	path, err := proc.LookPath(argv[0])
	if err == nil {
		path, err = filepath.Abs(path)
	}
	return append([]string{path}, argv[1:]...), err
}
