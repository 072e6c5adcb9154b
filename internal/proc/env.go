package proc

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// SeatMarker is set in the environment of every seat, so that a git review started by one can refuse to run.
const SeatMarker = "GIT_REVIEW_SEAT"

// WithoutRepository returns a copy of env with nothing that leads git to a repository or an index.
func WithoutRepository(env []string) []string {
	env = slices.DeleteFunc(slices.Clone(env), func(entry string) bool {
		return strings.HasPrefix(entry, "GIT_CONFIG_KEY_") || strings.HasPrefix(entry, "GIT_CONFIG_VALUE_")
	})
	// All that `git rev-parse --local-env-vars` lists, and what git adds for some hooks.
	return Unset(env, "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_COMMON_DIR", "GIT_CONFIG", "GIT_CONFIG_COUNT",
		"GIT_CONFIG_PARAMETERS", "GIT_DIR", "GIT_GRAFT_FILE", "GIT_IMPLICIT_WORK_TREE", "GIT_INDEX_FILE",
		"GIT_INTERNAL_SUPER_PREFIX", "GIT_NAMESPACE", "GIT_NO_REPLACE_OBJECTS", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX",
		"GIT_QUARANTINE_PATH", "GIT_REFLOG_ACTION", "GIT_REPLACE_REF_BASE", "GIT_SHALLOW_FILE", "GIT_WORK_TREE")
}

// SeatEnv returns our environment for a seat that works in dir. Nothing in it leads git to any
// repository or index, and PATH cannot find a program in dir.
func SeatEnv(dir string) []string {
	env := Unset(WithoutRepository(os.Environ()), "REVIEW_SKIP", "OLDPWD")
	path := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(d string) bool { return !filepath.IsAbs(d) })
	if env = Unset(env, "PATH"); len(path) > 0 { // an empty PATH means the working directory
		env = append(env, "PATH="+strings.Join(path, string(filepath.ListSeparator)))
	}
	// Files named HEAD, config, objects and refs would make git take dir itself for a repository, and obey that config.
	return Set(env, "PWD="+dir, SeatMarker+"=1", "GIT_CEILING_DIRECTORIES="+filepath.Dir(dir),
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=safe.bareRepository", "GIT_CONFIG_VALUE_0=explicit")
}

// Unset returns a copy of env without the named variables.
func Unset(env []string, names ...string) []string {
	return slices.DeleteFunc(slices.Clone(env), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.ContainsFunc(names, func(n string) bool {
			return n == name || runtime.GOOS == "windows" && strings.EqualFold(n, name)
		})
	})
}

// Set returns a copy of env in which each NAME=VALUE entry replaces any of its name.
func Set(env []string, entries ...string) []string {
	for _, entry := range entries {
		name, _, _ := strings.Cut(entry, "=")
		env = append(Unset(env, name), entry)
	}
	return env
}
