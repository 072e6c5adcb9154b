package git

import (
	"strings"

	"gitreview/internal/render"
)

// FetchCommand returns the command line that brings a remote's branch, with the history to compare it by. A bare git
// fetch does not in a single-branch clone, as a shallow one usually is. The remote may be a URL.
func (r *Repo) FetchCommand(remote, branch string) string {
	command, refspec := "git fetch ", "refs/heads/"+branch
	if r.Shallow() {
		command += "--unshallow "
	}
	if r.configured(remote) {
		refspec += ":refs/remotes/" + remote + "/" + branch
	}
	return command + render.Arg(remote) + " " + render.Arg(refspec)
}

// tracking splits the name of a remote-tracking branch, whether or not that is here.
func (r *Repo) tracking(rev string) (remote, branch string, ok bool) {
	remote, branch, _ = strings.Cut(strings.TrimPrefix(rev, "refs/remotes/"), "/")
	plain := branch != "" && branch != "HEAD" && !strings.ContainsAny(branch, "~^:{ ") && !strings.Contains(branch, "..")
	return remote, branch, plain && r.configured(remote)
}

func (r *Repo) configured(remote string) bool {
	url, _ := r.Config("remote." + remote + ".url")
	return url != ""
}
