// Package doctor owns the reports of what works on this machine: the set-up, the providers, and who would sit where.
// None of them calls a model.
package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"gitreview/hooks"
	"gitreview/internal/board"
	"gitreview/internal/checks"
	"gitreview/internal/config"
	"gitreview/internal/fault"
	"gitreview/internal/git"
	"gitreview/internal/render"
	"gitreview/internal/subject"
	"gitreview/notes"
)

// Report is the state of the set-up. Its JSON form is a public interface.
type Report struct {
	V         int                    `json:"v"`
	OK        bool                   `json:"ok"` // no check failed
	Checks    []Check                `json:"checks"`
	Providers []board.ProviderReport `json:"providers"`
	Models    []*board.Model         `json:"models"` // those that a review would draw on, in order

	misconfigured bool
}

// Check is one thing that a review needs.
type Check struct {
	Name   string `json:"name"`
	State  string `json:"state"`
	Detail string `json:"detail"`
	Remedy string `json:"remedy,omitempty"`
}

// The states of a check. A review can run despite a warning.
const (
	OK      = "ok"
	Warning = "warning"
	Failed  = "failed"
)

// Examine checks the machine and, if dir is in one, the repository.
func Examine(ctx context.Context, dir string) (*Report, error) {
	r := &Report{V: 1, Providers: []board.ProviderReport{}, Models: []*board.Model{}}
	repo := git.At(dir)
	defer repo.Close()
	version, err := gitVersion(repo)
	r.add("git", version, Failed, err)
	layout, err := repo.Layout()
	if r.add("repository", cmp.Or(layout.Top, layout.GitDir), Warning, err) {
		r.add("notes", notes.Ref+" can be written", Failed, notes.Open(repo).Writable())
		r.add("hooks", "the commit gate is live", Warning, gateIsLive(dir))
	}
	r.add("logs", config.StateDir(), Warning, writable(config.StateDir(), "XDG_STATE_HOME"))
	r.examineSettings(ctx, dir)
	r.OK = !slices.ContainsFunc(r.Checks, func(c Check) bool { return c.State == Failed })
	return r, context.Cause(ctx)
}

func (r *Report) examineSettings(ctx context.Context, dir string) {
	b, err := board.Load()
	if err != nil {
		r.misconfigured = !r.add("settings", "", Failed, err)
		return
	}
	r.add("settings", cmp.Or(b.Settings().Source.Name, "the defaults"), Failed, nil)
	settings, err := subject.ReadSettings(dir)
	var policy string
	if err == nil {
		policy = fmt.Sprintf("%s and %s, from %s", render.Count(settings.Policy.Gate.MinRoles, "role"),
			render.Count(settings.Policy.Gate.MinModels, "model"), settings.PolicySource())
	}
	r.misconfigured = !r.add("policy", policy, Failed, err)
	r.Providers = b.Doctor(ctx)
	models, err := b.Models(ctx)
	r.Models = append(r.Models, models...)
	var names []string
	for _, m := range models {
		names = append(names, m.Name)
	}
	if err == nil && settings != nil {
		err = enough(models, settings.Policy.Gate.MinModels)
	}
	r.add("models", strings.Join(names, ", "), Failed, err)
}

// add records a check, in the state given if there is an error, and says whether it passed.
func (r *Report) add(name, detail, state string, err error) bool {
	c := Check{Name: name, State: OK, Detail: detail}
	if err != nil {
		c.State = state
		c.Detail, c.Remedy, _ = strings.Cut(checks.Mask("", err.Error()), "; ")
	}
	r.Checks = append(r.Checks, c)
	return err == nil
}

// Err returns the outcome as an error with no text, or nil if a review could run.
func (r *Report) Err() error {
	switch {
	case r.misconfigured:
		return fault.Usage.Silent()
	case !r.OK:
		return fault.NotPassed.Silent()
	}
	return nil
}

func gitVersion(repo *git.Repo) (string, error) {
	const remedy = "install git 2.38 or newer"
	version, err := repo.Version()
	if err != nil {
		return "", fmt.Errorf("%w; %s", err, remedy)
	}
	var major, minor int
	if _, err := fmt.Sscanf(version, "%d.%d", &major, &minor); err != nil || cmp.Or(major-2, minor-38) < 0 {
		return "", fmt.Errorf("%s is too old; %s", version, remedy)
	}
	return version, nil
}

func gateIsLive(dir string) error {
	status, err := hooks.Inspect(dir)
	if err == nil && !status.Live {
		return errors.New(status.Detail)
	}
	return err
}

func writable(dir, variable string) error {
	var probe string
	err := os.MkdirAll(dir, 0o700)
	if err == nil {
		probe, err = os.MkdirTemp(dir, "doctor")
	}
	if err != nil {
		return fmt.Errorf("%w; make that writable, or set %s", err, variable)
	}
	return os.Remove(probe)
}
