//go:build linux && external

package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"gitreview/backends/agent/agenttest"
	"gitreview/hooks"
	"gitreview/internal/proc"
)

// TestAgentCLIs reviews through each real CLI, against the mock. git-review has no settings: it must find the CLI
// signed in. The others are kept off PATH, since several of them take the same key.
func TestAgentCLIs(t *testing.T) {
	if !agenttest.Isolate(t) {
		return
	}
	for _, cli := range agenttest.CLIs() {
		t.Run(cli.Kind, func(t *testing.T) {
			dir := "external/review"
			if cli.Kind == "claude" || cli.Kind == "codex" {
				dir = "external/gate"
			}
			runScripts(t, dir, func(env *testscript.Env) error {
				vars, err := cli.Configure(env.Getenv("HOME"), startMock(env).URL)
				if err != nil {
					return err
				}
				env.Vars = append(env.Vars, vars...)
				env.Setenv("CLI", cli.Kind)
				env.Setenv("MODEL", cli.Model)
				if err := onlyCLI(env, cli.Program); err != nil {
					return err
				}
				return os.Remove(env.Getenv("CONFIG"))
			})
		})
	}
}

// onlyCLI replaces PATH by one directory of links to its programs, less the other agent CLIs.
func onlyCLI(env *testscript.Env, program string) error {
	bin := filepath.Join(env.WorkDir, "bin")
	if err := os.Mkdir(bin, 0o755); err != nil {
		return err
	}
	for _, dir := range filepath.SplitList(env.Getenv("PATH")) {
		entries, _ := os.ReadDir(dir)
		for _, e := range entries {
			if e.Name() == program || !slices.ContainsFunc(agenttest.CLIs(), func(c agenttest.CLI) bool { return c.Program == e.Name() }) {
				_ = os.Symlink(filepath.Join(dir, e.Name()), filepath.Join(bin, e.Name())) // the first of a name stays
			}
		}
	}
	env.Setenv("PATH", bin)
	return nil
}

// TestTerminal drives the program in tmux, at 80 columns.
func TestTerminal(t *testing.T) {
	runScripts(t, "external/terminal", func(env *testscript.Env) error {
		dir, err := os.MkdirTemp("", "tmux") // a socket's path must be short
		if err != nil {
			return err
		}
		socket := filepath.Join(dir, "socket")
		env.Defer(func() {
			_ = proc.Run(t.Context(), proc.Command{Argv: []string{"tmux", "-S", socket, "kill-server"}})
			_ = os.RemoveAll(dir)
		})
		env.Setenv("SOCKET", socket)
		env.Setenv("LANG", "C.UTF-8")
		return nil
	})
}

// TestHookManagers puts the gate behind each real manager, which runs a formatter first.
func TestHookManagers(t *testing.T) {
	for _, m := range []struct{ name, file, install string }{
		{"husky", ".lintstagedrc.json", "husky; echo lint-staged >.husky/pre-commit"},
		{"lefthook", "lefthook.yml", "lefthook install"},
		{"lefthook", ".lefthook.yaml", "lefthook install"},
		{"lefthook", "lefthook.toml", "lefthook install"},
		{"pre-commit", ".pre-commit-config.yaml", "pre-commit install"},
	} {
		t.Run(m.file, func(t *testing.T) {
			t.Parallel()
			runScripts(t, "external/managers", func(env *testscript.Env) error {
				env.Setenv("MANAGER", m.name)
				env.Setenv("FILE", m.file)
				env.Setenv("INSTALL", m.install)
				return nil
			})
		})
	}
}

func TestPreCommitManifest(t *testing.T) {
	runScripts(t, "external/manifest", func(env *testscript.Env) error {
		manifest, err := filepath.Abs("../../.pre-commit-hooks.yaml")
		env.Setenv("MANIFEST", manifest)
		return err
	})
}

func init() { scriptCommands["paste"] = paste }

// paste does what the last output, that of install --json, says.
func paste(ts *testscript.TestScript, _ bool, _ []string) {
	var advice hooks.ManagedError
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &advice))
	for _, a := range advice.Additions {
		if a.Note != "" {
			ts.Fatalf("cannot paste:\n%s", advice.Instructions())
		}
		text, _ := os.ReadFile(ts.MkAbs(a.File)) // it may be a new one
		lines := slices.Insert(slices.Collect(strings.Lines(string(text))), a.After, strings.TrimSuffix(a.Lines, "\n")+"\n")
		ts.Check(os.WriteFile(ts.MkAbs(a.File), []byte(strings.Join(lines, "")), 0o644))
	}
	for _, command := range advice.Commands {
		sh(ts, false, []string{command})
	}
}
