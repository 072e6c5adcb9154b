package config

import (
	"os"
	"path/filepath"
)

// Dir holds the user's settings and keys.
func Dir() string { return xdg("XDG_CONFIG_HOME", ".config") }

// StateDir holds transcripts, jobs, usage and cooldowns.
func StateDir() string { return xdg("XDG_STATE_HOME", ".local/state") }

// CacheDir holds what can be deleted without changing any answer, such as snapshots.
func CacheDir() string { return xdg("XDG_CACHE_HOME", ".cache") }

// xdg never returns a relative path: that would let a repository supply the user's settings.
func xdg(variable, underHome string) string {
	dir := os.Getenv(variable)
	if !filepath.IsAbs(dir) {
		home, _ := os.UserHomeDir()
		if !filepath.IsAbs(home) {
			home = os.DevNull
		}
		dir = filepath.Join(home, underHome)
	}
	return filepath.Join(dir, "git-review")
}
