package agent

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"gitreview/backends"
	"gitreview/internal/config"
	"gitreview/internal/proc"
)

var (
	//go:embed assets/snapshot.md
	snapshotNote string
	//go:embed assets/no-snapshot.md
	noSnapshotNote string
	//go:embed assets/schema.md
	schemaNote string
)

// call is one run of a CLI, while its dialect sets it up. In its Request, Dir is a real path, and Model
// and Effort are what the CLI is to be given.
type call struct {
	backends.Request
	cli   *cli
	login login

	scratch string // holds the run's own files
	empty   string // a directory in scratch, to start in
	system  string // the file that holds the system prompt
	argv    []string
	vars    []string // NAME=VALUE, on top of the seat's environment
	stdin   string
	spool   string // a file for stdout, if the CLI exits without waiting for a pipe to drain
	served  string // the model, where the dialect had to choose it
	tidy    func() // removes what the CLI leaves outside scratch
	err     error  // the first failure to set up
}

func newCall(ctx context.Context, c *cli, req backends.Request, argv []string, scratch string) *call {
	run := &call{Request: req, cli: c, login: c.login(ctx, c), argv: argv, scratch: scratch, tidy: func() {}}
	run.Model = cmp.Or(req.Model, c.provider.DefaultModel)
	run.Effort = clamp(req.Effort, c.efforts)
	// The name is unique because some CLIs file their state under it.
	run.empty = filepath.Join(scratch, filepath.Base(scratch))
	run.check(os.Mkdir(run.empty, 0o700))
	note := noSnapshotNote
	if run.Dir = run.empty; req.Dir != "" {
		dir, err := realPath(req.Dir)
		run.check(err)
		run.Dir, note = dir, strings.Replace(run.dirNote(), "{dir}", dir, 1)
	}
	run.system = run.file("system.md", strings.TrimSpace(strings.ToValidUTF8(req.System, "\ufffd")+"\n\n"+note))
	// Our own words come first, so that a prompt that begins with a slash is no command.
	run.stdin = "The request:\n\n" + strings.ToValidUTF8(req.Prompt, "\ufffd")
	c.prepare(ctx, run)
	if size := utf8.RuneCountInString(run.stdin); c.maxPrompt > 0 && size > c.maxPrompt {
		run.err = backends.TooLong.Failf("the prompt has %d characters and %s takes %d; lower review.chunk_tokens", size, c.program, c.maxPrompt)
	}
	return run
}

// clamp returns the highest accepted effort that is not above the one wanted, or else the lowest.
func clamp(wanted string, accepted []string) string {
	rank := slices.Index(config.Efforts, wanted)
	if rank < 0 || len(accepted) == 0 {
		return ""
	}
	for _, effort := range slices.Backward(config.Efforts[:rank+1]) {
		if slices.Contains(accepted, effort) {
			return effort
		}
	}
	return accepted[0]
}

func (c *call) check(err error) {
	if err != nil && c.err == nil {
		c.err = backends.Unavailable.Failf("set up %s: %v", c.cli.program, err)
	}
}

func (c *call) args(args ...string) { c.argv = append(c.argv, args...) }

// option adds a flag if it has a value.
func (c *call) option(flag, value string) {
	if value != "" {
		c.args(flag, value)
	}
}

func (c *call) setenv(entries ...string) { c.vars = append(c.vars, entries...) }

// file writes a file of the run's own and returns its path. A relative name is in scratch.
func (c *call) file(name, content string) string {
	if !filepath.IsAbs(name) {
		name = filepath.Join(c.scratch, name)
	}
	c.check(os.MkdirAll(filepath.Dir(name), 0o700))
	c.check(os.WriteFile(name, []byte(content), 0o600))
	return name
}

// stateSchema asks for the schema in words, where there is no flag for it.
func (c *call) stateSchema() {
	if c.Schema != nil {
		c.stdin += "\n\n" + strings.Replace(schemaNote, "{schema}", string(c.Schema), 1)
	}
}

func (c *call) child() child {
	dir := c.empty
	if c.cli.inSnapshot {
		dir = c.Dir
	}
	env := proc.Set(c.cli.env(dir, c.login.keys), c.vars...)
	if c.Access == backends.Run {
		env = proc.Unset(env, proc.BotTokens(env)...)
	}
	return child{
		argv: c.argv, dir: dir, env: env, stdin: c.stdin, trace: c.Trace, maxLine: maxEvent, spool: c.spool,
		secrets: secretsIn(env, slices.Concat(c.login.keys, c.cli.provider.KeyEnv)),
		noise: func(line []byte) bool {
			return slices.ContainsFunc(c.cli.noise, func(kind string) bool { return bytes.HasPrefix(line, []byte(`{"type":"`+kind+`"`)) })
		},
	}
}
