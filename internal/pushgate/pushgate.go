// Package pushgate owns the pre-push hook: it checks what is being pushed, and sends the records about it ahead.
package pushgate

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"gitreview/internal/commitgate"
	"gitreview/internal/fault"
	"gitreview/internal/git"
	"gitreview/internal/render"
	"gitreview/internal/share"
	"gitreview/internal/ship"
	"gitreview/internal/subject"
	"gitreview/notes"
)

// Name is the hook's.
const Name = "pre-push"

// Outcome is what the hook has to say after its first line.
type Outcome struct {
	Notes   []string
	Refused *ship.Decision
}

// Hook decides on a push. The input is git's: a line for each ref.
func Hook(ctx context.Context, req share.Request, input string) (out Outcome, err error) {
	if branch := os.Getenv("PRE_COMMIT_REMOTE_BRANCH"); input == "" && branch != "" { // pre-commit keeps git's input to itself
		req.Remote = os.Getenv("PRE_COMMIT_REMOTE_NAME")
		input = "- " + cmp.Or(os.Getenv("PRE_COMMIT_TO_REF"), os.Getenv("PRE_COMMIT_LOCAL_BRANCH")) + " " + branch + " -"
	}
	w, err := subject.OpenInHook(".")
	if err == nil {
		defer w.Close()
		err = out.decide(ctx, w, req, input)
	}
	switch {
	case err == nil || out.Refused != nil:
		return out, err
	case commitgate.Skipping():
		out.Notes = append(out.Notes, "the records were not synced: "+err.Error())
		return out, nil
	}
	return out, fmt.Errorf("push refused: %w (REVIEW_SKIP=1 git push goes past the gate)", err)
}

func (out *Outcome) decide(ctx context.Context, w *subject.Workspace, req share.Request, input string) error {
	sending, byHand, err := commits(w, input)
	upToDate := input == "" && req.Remote != "" // the commits are there, but their records may be newer
	if len(sending) == 0 && !upToDate || err != nil {
		return err
	}
	if commitgate.Skipping() && !upToDate {
		out.Notes = append(out.Notes, "REVIEW_SKIP: this push is not checked; git review check will still want a review")
	}
	x, err := share.Fetch(ctx, w, req) // a colleague's review counts, and so does their finding
	if err != nil {
		return err
	}
	defer x.Close()
	for _, ref := range slices.Sorted(maps.Keys(sending)) {
		if commitgate.Skipping() {
			break
		}
		if err := out.check(x, ref, sending[ref]); err != nil {
			return err
		}
	}
	if byHand { // to move the remote's notes now would get that push rejected
		return nil
	}
	if err = x.Push(ctx, sending); err == nil && x.Result.Pushed > 0 {
		out.Notes = append(out.Notes, "pushed "+render.Count(x.Result.Pushed, "record")+" to "+x.Result.Remote)
	}
	return err
}

// commits returns those that are being sent, by the remote's ref, and whether the user is pushing our notes too.
// Deletions, notes and tags of other objects hold no change.
func commits(w *subject.Workspace, input string) (sending map[string]string, byHand bool, err error) {
	sending = map[string]string{}
	for line := range strings.Lines(input) {
		f := strings.Fields(line)
		if len(f) < 4 {
			return nil, false, fault.Usage.Errorf("%q is not a line that git gives a pre-push hook; pass git's input on unchanged", strings.TrimSpace(line))
		}
		id, ref := f[len(f)-3], f[len(f)-2] // what the user typed comes first, and may hold spaces
		if byHand = byHand || ref == notes.Ref; strings.Trim(id, "0") == "" || strings.HasPrefix(ref, "refs/notes/") {
			continue
		}
		o, err := w.Repo.Stat(id + "^{}")
		if err != nil {
			return nil, false, err
		}
		if o.Type == "commit" {
			sending[ref] = o.ID
		}
	}
	return sending, byHand, nil
}

func (out *Outcome) check(x *share.Exchange, ref, head string) error {
	name := strings.TrimPrefix(strings.TrimPrefix(ref, "refs/heads/"), "refs/tags/")
	if strings.HasPrefix(ref, "refs/tags/") { // a name for what the remote has ships nothing
		if old, err := x.Repo.Empty(git.Range{Tips: []string{head}, Not: slices.Collect(maps.Values(x.Tips()))}); old || err != nil {
			return err
		}
	}
	base, err := baseOf(x, ref, head)
	switch {
	case err != nil, base.Fork == head && x.Default() != "":
		return err
	case base.Tip == "", base.Fork == head:
		out.Notes = append(out.Notes, name+" is not checked: "+x.Result.Remote+" has no default branch to compare it with")
		return nil
	}
	d, err := ship.Check(x.Workspace, ship.Request{Base: base.Name, Head: head, Synced: true})
	if err != nil || d.Passed {
		if err == nil && len(d.Waivers) > 0 {
			out.Notes = append(out.Notes, name+" has files that were waived, and not reviewed")
		}
		return err
	}
	out.Refused = d
	if now, _ := x.Head(); now != head {
		d.Next = "check out " + render.Short(head) + ", then " + d.Next
	}
	return fault.NotPassed.Errorf("push refused: %s has %s; %s", name, strings.Join(d.Reasons, " and "), d.Next)
}

// baseOf returns what a pushed commit is measured from: the remote's default branch, or where the remote is a fork
// that lags behind, upstream's. A local branch may hold commits that no one has checked, so it serves only for a first push.
func baseOf(x *share.Exchange, ref, head string) (subject.Base, error) {
	trunk := cmp.Or(x.Default(), ref)
	tip, branch := x.Tip(trunk), strings.TrimPrefix(trunk, "refs/heads/")
	if tip == "" && x.Default() != "" {
		return subject.Base{}, fmt.Errorf("the branch %s of %s is not here to compare with; run %s", branch, x.Result.Remote, x.Repo.FetchCommand(x.Result.Remote, branch))
	}
	if tip == "" {
		return x.BaseBranch(head)
	}
	name := x.Result.Remote + "/" + branch
	if fetched, _ := x.Repo.Lookup("refs/remotes/" + name); fetched != tip {
		name = tip
	}
	base, err := x.NamedBase(name, head)
	if upstream, _ := x.Repo.Lookup("refs/remotes/upstream/" + branch); err != nil || upstream == "" {
		return base, err
	}
	other, unrelated := x.NamedBase("upstream/"+branch, head)
	if common, _ := x.Repo.MergeBase(base.Fork, other.Fork); unrelated == nil && common == base.Fork && other.Fork != base.Fork {
		return other, nil
	}
	return base, nil
}
