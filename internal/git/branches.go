package git

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"

	"gitreview/internal/proc"
)

// RemoteURLs returns each remote's URL as git would use it, and then as it is written, before insteadOf.
func (r *Repo) RemoteURLs() (map[string][]string, error) {
	out, err := r.optional("config", "-z", "--get-regexp", `^remote\..*\.url$`)
	urls := map[string][]string{}
	for _, entry := range records([]byte(out)) {
		key, written, _ := strings.Cut(entry, "\n")
		name := strings.TrimSuffix(strings.TrimPrefix(key, "remote."), ".url")
		if urls[name] != nil { // git fetches from the first
			continue
		}
		used, err := r.line(call{}, "ls-remote", "--get-url", "--", name)
		if err != nil {
			return nil, err
		}
		urls[name] = []string{used, written}
	}
	return urls, err
}

// PushTarget returns the remote that git push sends a branch to, or "" if none is set, and the branch's name there.
func (r *Repo) PushTarget(branch string) (remote, name string) {
	get := func(key string) string { value, _ := r.Config(key); return value }
	remote = cmp.Or(get("branch."+branch+".pushRemote"), get("remote.pushDefault"), get("branch."+branch+".remote"))
	if get("push.default") == "upstream" {
		name = strings.TrimPrefix(get("branch."+branch+".merge"), "refs/heads/")
	}
	return remote, cmp.Or(name, branch)
}

// FetchRefs fetches these refspecs and changes nothing else: no tag, submodule or FETCH_HEAD.
func (r *Repo) FetchRefs(ctx context.Context, remote string, refspecs []string, options ...string) error {
	var stderr bytes.Buffer
	quiet := []string{"fetch", "--quiet", "--no-tags", "--no-prune", "--no-recurse-submodules", "--no-write-fetch-head", "--no-auto-maintenance", "--refmap="}
	cmd := r.command(call{}, slices.Concat(quiet, options, []string{"--", remote}, refspecs)...)
	cmd.Stderr = &stderr
	defer r.Close() // a reader that is running would not see a deeper history
	if err := proc.Run(ctx, cmd); err != nil {
		return cmp.Or[error](context.Cause(ctx), &Error{Command: "fetch", Stderr: stderr.String(), cause: err})
	}
	return nil
}
