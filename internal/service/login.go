package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode"

	"gitreview/internal/config"
	"gitreview/internal/fault"
	"gitreview/internal/proc"
)

// loginFile is where the system looks for what to start at login. It is empty where there is neither systemd nor launchd.
func (s Service) loginFile() string {
	switch runtime.GOOS {
	case "linux":
		return filepath.Join(filepath.Dir(config.Dir()), "systemd", "user", s.label()+".service")
	case "darwin":
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, "Library", "LaunchAgents", s.label()+".plist")
		}
	}
	return ""
}

func (s Service) label() string { return "git-review-" + s.id() }

func (s Service) enabled() bool {
	_, err := os.Stat(s.loginFile())
	return err == nil
}

// Enable has the server start at every login from the next on.
func (s Service) Enable(ctx context.Context, l Launch) (Status, error) {
	file := s.loginFile()
	if file == "" {
		return Status{}, fault.Usage.Errorf("starting at login needs systemd or launchd; have this system run git review %s start instead", s.Name)
	}
	program, err := stableProgram()
	if err != nil {
		return Status{}, err
	}
	argv, env := append([]string{program}, l.Args...), carried()
	if slices.ContainsFunc(slices.Concat(argv, env, []string{l.Dir}), func(s string) bool { return strings.ContainsFunc(s, unicode.IsControl) }) {
		return Status{}, fault.Usage.Errorf("a path or argument holds a control character, which a login file cannot; rename it")
	}
	text := systemdUnit(s.Name, argv, env, l.Dir)
	if runtime.GOOS == "darwin" {
		text = launchdAgent(s.label(), argv, env, l.Dir, s.path(logFile))
	}
	was := s.enabled()
	err = errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.MkdirAll(s.path(""), 0o700))
	if err == nil {
		err = os.WriteFile(file, []byte(text), 0o644)
	}
	if err == nil {
		err = s.systemctl(ctx, "enable")
	}
	if err != nil {
		if !was {
			_ = os.Remove(file)
		}
		return Status{}, fmt.Errorf("%w; run git review %s start from your login script instead", err, s.Name)
	}
	return s.Status(), nil
}

// Disable undoes Enable. A running server goes on.
func (s Service) Disable(ctx context.Context) (Status, error) {
	if s.enabled() {
		if err := s.systemctl(ctx, "disable"); err != nil {
			return Status{}, fmt.Errorf("%w; delete %s yourself", err, s.loginFile())
		}
		if err := os.Remove(s.loginFile()); err != nil {
			return Status{}, err
		}
	}
	return s.Status(), nil
}

// systemctl does nothing under launchd, which reads its folder at each login.
func (s Service) systemctl(ctx context.Context, verb string) error {
	if runtime.GOOS != "linux" {
		return nil
	}
	var said strings.Builder
	if err := proc.Run(ctx, proc.Command{Argv: []string{"systemctl", "--user", verb, s.label() + ".service"}, Stderr: &said}); err != nil {
		return fmt.Errorf("systemctl --user %s: %s", verb, cmp.Or(strings.TrimSpace(said.String()), err.Error()))
	}
	return nil
}

// stableProgram prefers the name on PATH, which survives an upgrade, to the versioned file that it may link to.
func stableProgram() (string, error) {
	program, err := os.Executable()
	if err != nil {
		return "", err
	}
	if onPath, absent := proc.LookPath("git-review"); absent == nil && filepath.IsAbs(onPath) {
		a, _ := os.Stat(program)
		if b, _ := os.Stat(onPath); os.SameFile(a, b) {
			return onPath, nil
		}
	}
	return program, nil
}

// carried returns the variables that the server needs and a login does not set. No key is among them.
func carried() (env []string) {
	for _, name := range []string{"PATH", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"} {
		if value := os.Getenv(name); value != "" {
			env = append(env, name+"="+value)
		}
	}
	return env
}

func systemdUnit(name string, argv, env []string, dir string) string {
	quote := func(words []string, more ...string) string {
		escape := strings.NewReplacer(append(more, `\`, `\\`, `"`, `\"`, "%", "%%")...)
		quoted := make([]string, len(words))
		for i, word := range words {
			quoted[i] = `"` + escape.Replace(word) + `"`
		}
		return strings.Join(quoted, " ")
	}
	// Stdout is dropped because the URL on it holds the token.
	return fmt.Sprintf(`[Unit]
Description=git review %s

[Service]
ExecStart=%s %s
WorkingDirectory=%s/
Environment=%s
StandardOutput=null
StandardError=journal
Restart=on-failure
RestartPreventExitStatus=2

[Install]
WantedBy=default.target
`, name, quote(argv[:1]), quote(argv[1:], "$", "$$"), strings.ReplaceAll(dir, "%", "%%"), quote(env))
}

func launchdAgent(label string, argv, env []string, dir, log string) string {
	text := func(s string) string { return "<string>" + html.EscapeString(s) + "</string>" }
	var args, variables strings.Builder
	for _, word := range argv {
		args.WriteString(text(word))
	}
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		variables.WriteString("<key>" + name + "</key>" + text(value))
	}
	return fmt.Sprintf(`<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
	<key>Label</key>%s
	<key>ProgramArguments</key><array>%s</array>
	<key>WorkingDirectory</key>%s
	<key>EnvironmentVariables</key><dict>%s</dict>
	<key>StandardErrorPath</key>%s
	<key>RunAtLoad</key><true/>
</dict>
</plist>
`, text(label), args.String(), text(dir), variables.String(), text(log))
}
