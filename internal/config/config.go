// Package config owns the user's settings and the repository's policy file, and says where each value came from.
package config

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"gitreview/internal/fault"
)

// User is $XDG_CONFIG_HOME/git-review/config.toml over the defaults.
type User struct {
	Models            []string            `toml:"models"`
	VisualModels      []string            `toml:"visual_models"`
	Preset            string              `toml:"preset"`
	Effort            string              `toml:"effort"`
	Language          string              `toml:"language"`
	Browser           string              `toml:"browser"`
	LocalOnly         bool                `toml:"local_only"`
	Transcripts       bool                `toml:"transcripts"`
	PreCommit         bool                `toml:"pre_commit"`
	CheckpointMessage string              `toml:"checkpoint_message"`
	MaxTokens         int64               `toml:"max_tokens"`
	Retries           int                 `toml:"retries"`
	IdleTimeout       Duration            `toml:"idle_timeout"`
	DisabledProviders []string            `toml:"disabled_providers"`
	Aliases           map[string]string   `toml:"aliases"`
	Board             []Seat              `toml:"board"`
	Providers         map[string]Provider `toml:"providers"`
	Forges            map[string]Forge    `toml:"forges"`
	Policy                                // applies where the repository has none

	Source Source `toml:"-"`
}

// Seat pins a role to a model.
type Seat struct {
	Role   string `toml:"role"`
	Model  string `toml:"model"`
	Effort string `toml:"effort"`
}

// Provider defines a provider, or adjusts the built-in one of the same name.
type Provider struct {
	Kind          string   `toml:"kind"`
	BaseURL       string   `toml:"base_url"`
	APIKeyEnv     string   `toml:"api_key_env"`
	Command       []string `toml:"command"`
	Model         string   `toml:"model"`
	ContextTokens int      `toml:"context_tokens"`
	MaxParallel   int      `toml:"max_parallel"`
	Accounts      []string `toml:"accounts"`
	Local         *bool    `toml:"local"`
	Vision        *bool    `toml:"vision"`
}

// Forge declares a self-hosted GitHub or GitLab, under the host's name in remote URLs.
type Forge struct {
	Kind     string `toml:"kind"`
	APIURL   string `toml:"api_url"`
	TokenEnv string `toml:"token_env"`
}

// Duration is written as text with a unit, such as "90s".
type Duration struct{ time.Duration }

// UnmarshalText refuses a bare number, whose unit would be a guess.
func (d *Duration) UnmarshalText(text []byte) (err error) {
	d.Duration, err = time.ParseDuration(string(text))
	return err
}

// MarshalText is the inverse of UnmarshalText.
func (d Duration) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// Presets and Efforts list the valid names, least first.
var (
	Presets = []string{"light", "standard", "heavy"}
	Efforts = []string{"minimal", "low", "medium", "high", "xhigh", "max"}
)

// Default returns the settings of a user with no file.
func Default() *User {
	return &User{
		Preset:            "light",
		Transcripts:       true,
		CheckpointMessage: "checkpoint {n} of {task}",
		MaxTokens:         1_000_000,
		Retries:           2,
		IdleTimeout:       Duration{10 * time.Minute},
		Policy:            defaultPolicy(),
	}
}

// Load reads the user's file. A missing one gives the defaults.
func Load() (*User, error) {
	u, path := Default(), filepath.Join(Dir(), "config.toml")
	data, err := ReadSmall(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return u, nil
	}
	if err != nil {
		return nil, fault.Usage.Errorf("%w; make it a readable file, or remove it", err)
	}
	if u.Source, err = decode(path, data, u); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(u.Source.keys, ofPolicy) {
		u.Policy.Source = u.Source
	}
	if err := errors.Join(u.validate(), u.Policy.validate()); err != nil {
		return nil, fault.Usage.Errorf("%s: %w", path, err)
	}
	return u, nil
}

func (u *User) validate() error {
	if !slices.Contains(Presets, u.Preset) {
		return fault.Unknown("preset", u.Preset, Presets)
	}
	efforts := []string{u.Effort}
	for _, s := range u.Board {
		if s.Role == "" || s.Model == "" {
			return errors.New("a [[board]] table needs both role and model")
		}
		efforts = append(efforts, s.Effort)
	}
	for _, e := range efforts {
		if e != "" && !slices.Contains(Efforts, e) {
			return fault.Unknown("effort", e, Efforts)
		}
	}
	bounds := []bound{{"max_tokens", u.MaxTokens, 1}, {"retries", int64(u.Retries), 0}}
	for name, p := range u.Providers {
		bounds = append(bounds,
			bound{"providers." + name + ".context_tokens", int64(p.ContextTokens), 0},
			bound{"providers." + name + ".max_parallel", int64(p.MaxParallel), 0})
	}
	if u.IdleTimeout.Duration <= 0 {
		return errors.New(`idle_timeout must be longer than zero, such as "10m"`)
	}
	return checkBounds(bounds)
}
