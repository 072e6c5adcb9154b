package cli

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"gitreview/gate"
	"gitreview/internal/config"
	"gitreview/internal/fault"
	"gitreview/internal/jobs"
	"gitreview/internal/render"
	"gitreview/internal/review"
	"gitreview/internal/subject"
)

func jobFlags() []cli.Flag {
	return []cli.Flag{
		switchFlag("detach", "run in the background, and print the job's id"),
		&cli.DurationFlag{Name: "wait", Usage: "run as a job and wait only `DURATION`; the same command attaches again", DefaultText: "no job"},
	}
}

func (c *call) wantsJob(cmd *command) bool {
	_, offered := takesValue(cmd.flags, "detach")
	return offered && (c.flags.Bool("detach") || c.flags.IsSet("wait"))
}

// runAsJob runs the command in the background. --timeout is the job's own to keep.
func (c *call) runAsJob(cmd *command) error {
	ctx := c.unlimited
	began, detach, limit := time.Now(), c.flags.Bool("detach"), c.flags.Duration("wait")
	switch {
	case detach && c.flags.IsSet("wait"):
		return fault.Usage.Errorf("--detach returns at once and --wait waits; give one")
	case !detach && limit <= 0:
		return fault.Usage.Errorf("--wait %v is not above zero; give one such as 90s, or use --detach", limit)
	}
	spec, err := c.jobSpec(cmd)
	if err != nil {
		return err
	}
	if detach {
		return c.detach(ctx, cmd, spec)
	}
	j, _, err := jobs.Attach(ctx, spec)
	if err == nil {
		j, err = j.Settle(ctx)
	}
	if err != nil {
		return err
	}
	return c.follow(ctx, j, max(limit-time.Since(began), 1))
}

func (c *call) detach(ctx context.Context, cmd *command, spec jobs.Spec) (err error) {
	var j jobs.Job
	if c.file != nil { // no one waits, so the job itself writes the file
		spec.Args = c.line.without(cmd, "C", "detach")
		j, err = jobs.Start(ctx, spec)
	} else {
		spec.OnlyRunning = true
		j, _, err = jobs.Attach(ctx, spec)
	}
	if err == nil {
		j, err = j.Settle(ctx)
	}
	if err != nil {
		return err
	}
	if j.Exit != nil && *j.Exit == int(fault.Usage) {
		return c.follow(ctx, j, 0)
	}
	if c.file != nil {
		_, c.file = c.file.Close(), nil
	}
	if !c.wantsJSON() {
		_, _ = fmt.Fprintf(c.Stderr, "For its result: git review jobs wait %s\n", j.ID)
	}
	return c.emit(struct {
		V   int    `json:"v"`
		Job string `json:"job"`
	}{1, j.ID}, func(p *render.Page) { p.Line("%s", j.ID) })
}

// follow shows a job's progress, and then its outcome as this command's own. A limit of 0 is none.
func (c *call) follow(ctx context.Context, j jobs.Job, limit time.Duration) error {
	j, err := j.Wait(ctx, limit, c.Stderr)
	if err != nil {
		return err
	}
	if j.State != jobs.Done {
		return cmp.Or(c.showJob(j, func(p *render.Page, j jobs.Job) { p.Line("Job %s: %s", j.ID, j.State) }), j.Collect(io.Discard))
	}
	return j.Collect(resultWriter{c})
}

// resultWriter prints what is written to it as the call's result.
type resultWriter struct{ *call }

func (w resultWriter) Write(p []byte) (int, error) {
	if noResult := len(p) == 0 || bytes.HasPrefix(p, []byte(`{"v":1,"error":`)); noResult {
		w.spareOutput()
	}
	return len(p), w.print(func(io.Writer) string { return string(p) })
}

// jobSpec describes the job. Its key holds all that the result depends on, so that a job is never taken for another's.
func (c *call) jobSpec(cmd *command) (s jobs.Spec, err error) {
	s.Args = c.line.without(cmd, "C", "detach", "wait", "o", "output")
	dir, err := os.Getwd()
	if err != nil {
		return s, err
	}
	user, err := config.Load()
	if err != nil {
		return s, err
	}
	key := sha256.New()
	for _, word := range s.Args[len(c.line.names):] {
		if isFlag(word) {
			_, word, _ = strings.Cut(word, "=")
		}
		if word == "-" && s.Stdin == nil {
			if s.Stdin, err = io.ReadAll(io.LimitReader(c.Stdin, gate.MaxText+1)); err != nil {
				return s, fault.Usage.Errorf("read stdin: %w; give a file in place of -", err)
			}
		} else if !slices.Contains(c.paths, word) {
			text, _ := subject.ReadRegular(word, gate.MaxText) // most words name no file
			_, _ = key.Write([]byte(text))
		}
	}
	var task, basis string
	if w, absent := c.workspace(); absent == nil { // the job says so, if it needs a repository
		find := cmd.basis
		if find == nil {
			find = everything
		}
		if basis, err = find(c, w); err != nil {
			return s, err
		}
		task, _ = w.Task()
	}
	err = json.NewEncoder(key).Encode([]any{dir, s.Args, sha256.Sum256(s.Stdin), user, task, basis})
	s.Key = string(key.Sum(nil))
	return s, err
}

// everything is the usual basis of a job: HEAD and the tracked files. Where git can make no tree of them, as in a
// conflict, it is HEAD alone.
func everything(_ *call, w *workspace) (string, error) {
	if s, err := w.Select(subject.Scope{Kind: subject.WorkTree}); err == nil {
		index, _ := w.Repo.IndexTree()
		return s.Head + index + s.Tree, nil
	}
	return w.Head()
}

// changeBasis is the change that a scope selects, once the formatters have run.
func (c *call) changeBasis(w *workspace, scope subject.Scope) (string, error) {
	req := c.request()
	scope.Paths = c.paths
	req.Scope = scope
	s, err := review.Select(c.ctx, w, req)
	if err != nil {
		return "", err
	}
	return s.Head + s.From + s.Tree + s.PolicyFrom.ID, nil
}

func rootBasis(c *call, w *workspace) (string, error) {
	if pr, _ := c.pullRequest(); pr.Name != "" {
		return c.pullBasis(w, pr)
	}
	if !slices.ContainsFunc([]string{subject.Staged, subject.Branch, subject.Rev}, c.flags.IsSet) {
		return everything(c, w)
	}
	scope, err := c.scope()
	if err != nil {
		return "", err
	}
	return c.changeBasis(w, scope)
}

func diffBasis(c *call, w *workspace) (string, error) {
	return c.changeBasis(w, subject.Scope{Kind: subject.WorkTree, NewFiles: c.flags.Bool("untracked")})
}

// checkpointBasis leaves out HEAD, which the job itself moves.
func checkpointBasis(c *call, w *workspace) (string, error) {
	if _, err := c.changeBasis(w, subject.Scope{Kind: subject.Staged}); err != nil {
		return "", err
	}
	return w.Repo.IndexTree()
}
