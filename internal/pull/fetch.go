package pull

import (
	"context"
	"fmt"
	"strings"

	"gitreview/internal/forge"
	"gitreview/internal/render"
	"gitreview/internal/share"
)

// pullsKept is how many other pull requests of a remote keep their heads here. The forge has them all.
const pullsKept = 100

// fetch brings both ends, and the history between them. It returns the base's name.
func (s *session) fetch(ctx context.Context) (base string, err error) {
	repo, name := s.w.Repo, s.remote.name
	from, err := repo.Remote(name)
	if err != nil {
		return "", err
	}
	from.Prompt = s.Prompt
	head := from.PullRef(s.pull.Ref)
	base = "refs/remotes/" + name + "/" + s.pull.Base
	refspecs := []string{"+" + s.pull.Ref + ":" + head, "+refs/heads/" + s.pull.Base + ":" + base}
	if s.pull.State != forge.Open { // by now the branch may hold the change, or be gone
		base, refspecs[1] = s.pull.BaseCommit, s.pull.BaseCommit
	}
	for i, options := range [][]string{nil, {"--deepen=200"}, {"--unshallow"}} {
		if i == 1 {
			s.Notify("this clone is shallow, so more of its history is being fetched")
		}
		if err := from.FetchRefs(ctx, refspecs, options...); err != nil {
			return "", fmt.Errorf("fetch %s: %w; check the network, and that git fetch %s works", s, err, render.Arg(name))
		}
		repo.Close() // a reader that is running would not see the deeper history
		if !repo.Shallow() || s.joined(base, head) {
			break
		}
	}
	if fetched, err := repo.Resolve(head); err != nil || fetched != s.pull.Head {
		return "", fmt.Errorf("%s is at %s, but %s gave another commit, as it may just after a push; run this again", s, render.Short(s.pull.Head), name)
	}
	_ = from.TrimPulls(head, pullsKept) // or else next time
	// A tag or a local branch could have taken the short name.
	full, err := repo.Resolve(base)
	short := strings.TrimPrefix(base, "refs/remotes/")
	if same, _ := repo.Resolve(short); same == full {
		base = short
	}
	return base, err
}

// fetchNotes takes in the remote's records, so that what others have reviewed is not paid for again.
func (s *session) fetchNotes(ctx context.Context) {
	x, err := share.Fetch(ctx, s.w, share.Request{Remote: s.remote.name, FetchOnly: true, Prompt: s.Prompt})
	if err != nil {
		s.Notify("the remote's records were not fetched, so what others reviewed may be asked again: " + err.Error())
		return
	}
	x.Close()
	s.synced = x
}

// joined says whether history is whole from both ends back to where they meet. A cut in it could hide their last meeting.
func (s *session) joined(base, head string) bool {
	cuts, err := s.w.Repo.Log("--max-parents=0", base+"..."+head)
	return err == nil && len(cuts) == 0
}
