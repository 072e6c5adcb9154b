package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"gitreview/internal/fault"
	"gitreview/internal/fspath"
	"gitreview/internal/proc"
)

// Remote is another repository.
type Remote struct {
	Name string // as configured; or a URL or path, as given
	URL  string // empty unless it is configured
	// Prompt lets git and ssh ask for credentials. Otherwise they have no terminal, and fail instead.
	Prompt bool

	repo *Repo
}

// Remote returns the one that a name, URL or path stands for. With none it is where git push would go.
func (r *Repo) Remote(name string) (*Remote, error) {
	settings, err := r.Settings(`^(remote\..*\.url|remote\.pushdefault|branch\..*\.(push)?remote)$`)
	if err != nil {
		return nil, err
	}
	var names []string
	for key := range settings {
		if rest, ok := strings.CutPrefix(key, "remote."); ok && strings.HasSuffix(rest, ".url") {
			names = append(names, strings.TrimSuffix(rest, ".url"))
		}
	}
	if slices.Sort(names); name == "" {
		branch, _ := r.CurrentBranch()
		usual := []string{settings["branch."+branch+".pushremote"], settings["remote.pushdefault"], settings["branch."+branch+".remote"], "origin"}
		switch i := slices.IndexFunc(usual, func(n string) bool { return slices.Contains(names, n) }); {
		case i >= 0:
			name = usual[i]
		case len(names) == 1:
			name = names[0]
		case len(names) == 0:
			return nil, fault.Usage.Errorf("this repository has no remote; add one with git remote add origin URL")
		default:
			return nil, fault.Usage.Errorf("there are several remotes (%s); name one", strings.Join(names, ", "))
		}
	}
	url := settings["remote."+name+".url"]
	if _, absent := os.Stat(fspath.Resolve(r.dir, name)); url == "" && absent != nil && !strings.ContainsAny(name, `:/\`) {
		if len(names) == 0 {
			return nil, fault.Usage.Errorf("unknown remote %q; add it with git remote add, or give a URL", name)
		}
		return nil, fault.Unknown("remote", name, names)
	}
	return &Remote{Name: name, URL: url, repo: r}, nil
}

func (m *Remote) run(ctx context.Context, args ...string) (string, error) {
	var stdout, stderr bytes.Buffer
	c, start := call{}, proc.Run
	if !m.Prompt {
		c.env, start = []string{"GIT_TERMINAL_PROMPT=0", "GCM_INTERACTIVE=never"}, proc.Supervise
	}
	cmd := m.repo.command(c, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := start(ctx, cmd)
	switch {
	case err == nil:
	case ctx.Err() != nil:
		err = context.Cause(ctx)
	default:
		// The cause is often ssh's line, or the server's, which comes before git's own.
		said, _, _ := strings.Cut(strings.TrimSpace(stderr.String()), "\n\n")
		err = &Error{Command: args[0], Stderr: strings.ReplaceAll(said, "fatal: ", ""), cause: err}
	}
	return stdout.String(), err
}

// Listing is what a remote has.
type Listing struct {
	Refs  map[string]string // by full name; a tag is peeled
	Pulls map[string]string // the heads of the pull requests that have been fetched here
	Head  string            // the branch that HEAD names, in full
}

// List asks the remote for its branches and tags, some pull requests, and one more ref.
func (m *Remote) List(ctx context.Context, ref string) (Listing, error) {
	pulls, err := m.fetchedPulls()
	if err != nil {
		return Listing{}, err
	}
	out, err := m.run(ctx, "ls-remote", "--symref", "--", m.Name, "HEAD", "refs/heads/*", "refs/tags/*", "refs/pull/*/head", "refs/merge-requests/*/head", ref)
	l := Listing{Refs: map[string]string{}, Pulls: map[string]string{}}
	for line := range strings.Lines(out) {
		value, name, _ := strings.Cut(strings.TrimSpace(line), "\t")
		target, symbolic := strings.CutPrefix(value, "ref: ")
		switch {
		case symbolic && name == "HEAD":
			l.Head = target
		case !symbolic && (name == ref || strings.HasPrefix(name, "refs/heads/") || strings.HasPrefix(name, "refs/tags/")):
			l.Refs[strings.TrimSuffix(name, "^{}")] = value
		case !symbolic && slices.Contains(pulls, name):
			l.Pulls[name] = value
		}
	}
	return l, err
}

// Fetch brings one ref, with all of its history and content, into a ref of ours. It touches no other.
func (m *Remote) Fetch(ctx context.Context, ref, into string) error {
	return m.FetchRefs(ctx, []string{"+" + ref + ":" + into}, "--no-filter")
}

// FetchRefs fetches these refspecs and changes nothing else: no tag, submodule or FETCH_HEAD.
func (m *Remote) FetchRefs(ctx context.Context, refspecs []string, options ...string) error {
	quiet := []string{"fetch", "--quiet", "--no-tags", "--no-prune", "--no-write-fetch-head", "--no-auto-gc", "--no-write-commit-graph", "--recurse-submodules=no", "--refmap="}
	_, err := m.run(ctx, slices.Concat(quiet, options, []string{"--", m.Name}, refspecs)...)
	return err
}

// ErrRejected is in the error for a push that the remote heard, and did not take.
var ErrRejected = errors.New("rejected")

// Push moves one of the remote's refs forward to a commit. It never forces, and runs no pre-push hook.
func (m *Remote) Push(ctx context.Context, commit, ref string) error {
	out, err := m.run(ctx, "push", "--porcelain", "--no-verify", "--no-follow-tags", "--recurse-submodules=no", "--", m.Name, commit+":"+ref)
	for line := range strings.Lines(out) {
		if f := strings.Split(strings.TrimRight(line, "\r\n"), "\t"); len(f) == 3 && f[0] == "!" {
			return fmt.Errorf("%w: %s%s", ErrRejected, f[2], serverSaid(err))
		}
	}
	return err
}

// serverSaid returns what the remote's hooks printed.
func serverSaid(err error) (text string) {
	if e, ok := errors.AsType[*Error](err); ok {
		for line := range strings.Lines(e.Stderr) {
			if said, ok := strings.CutPrefix(line, "remote:"); ok && len(text) < 400 {
				text += " " + strings.TrimSpace(said)
			}
		}
	}
	return text
}
