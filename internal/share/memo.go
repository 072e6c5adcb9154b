package share

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"gitreview/gate"
	"gitreview/internal/git"
	"gitreview/internal/render"
	"gitreview/internal/subject"
	"gitreview/notes"
)

// memo is how far the last sync with a remote got, so that the next one reads only what is new. Without it a sync
// compares everything, once.
type memo struct {
	Ours   string // the local notes; what follows holds only while they have grown from this
	Theirs string // the remote's notes, all of which ours hold

	Examined string                 // the local notes, each of which the remote has, or Held lists
	Tips     []string               // the remote's commits at that time
	Held     map[gate.Path][]string // ids of notes, under each path whose next commit may release them
	AllUpTo  string                 // the local notes, all of which the remote has

	name, file string
}

// forgetPushes is for a remote that has lost records.
func (m *memo) forgetPushes() { m.Examined, m.Tips, m.Held, m.AllUpTo = "", nil, nil, "" }

func memoFile(repo *git.Repo, remote *git.Remote) (name, file string, err error) {
	dir, _, err := repo.Storage()
	name = gate.Digest(12, remote.Name, remote.URL)
	return name, filepath.Join(dir, "git-review.sync."+name), err
}

// FetchCommand returns the command that fetches a remote's records. With no name it is for the usual remote, and ""
// if there is none or this clone has synced with it. It writes nothing and asks no remote.
func FetchCommand(w *subject.Workspace, remote string) string {
	const command = "git review sync --fetch-only"
	usual, err := w.Repo.Remote("")
	switch {
	case remote != "" && (err != nil || usual.Name != remote):
		return command + " " + render.Arg(remote)
	case remote != "":
		return command
	case err != nil:
		return ""
	}
	_, file, _ := memoFile(w.Repo, usual)
	if _, err := os.Stat(file); err == nil {
		return ""
	}
	return command
}

// recall takes the remote's lock, and reads its memo.
func (x *Exchange) recall(ctx context.Context) error {
	name, file, err := memoFile(x.Repo, x.remote)
	if err != nil {
		return err
	}
	lock := flock.New(file+".flock", flock.SetPermissions(0o666))
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); ctx.Err() != nil {
		return fmt.Errorf("another sync with %s is still running: %w", x.Result.Remote, context.Cause(ctx))
	} else if err != nil {
		return fmt.Errorf("%w; make sure that the git directory is writable", err)
	}
	x.unlock = func() { _ = lock.Unlock() }
	x.memo = &memo{name: name, file: file}
	x.Repo.Unlock(x.sideRef())
	x.Repo.Unlock(x.outgoingRef())
	kept := *x.memo
	if data, _ := os.ReadFile(file); json.Unmarshal(data, &kept) == nil && x.holds(kept) {
		*x.memo = kept
	}
	return nil
}

func (x *Exchange) holds(m memo) bool {
	local, _ := x.Repo.Lookup(notes.Ref)
	if local == "" || !x.Repo.Has(m.Ours) || m.Theirs != "" && !x.Repo.Has(m.Theirs) {
		return false
	}
	if local == m.Ours {
		return true
	}
	grown, err := x.Repo.Empty(git.Range{Tips: []string{m.Ours}, Not: []string{local}})
	return grown && err == nil
}

// save can fail, or be cut short, at no cost but time.
func (m *memo) save() {
	if data, err := json.Marshal(m); err == nil {
		_ = os.WriteFile(m.file, data, 0o666)
	}
}
