package git

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"gitreview/internal/proc"
)

// takesLock says whether a git command locks a ref or the index, and would leave that file behind if it were killed.
func takesLock(verb string) bool {
	return slices.Contains([]string{"fast-import", "update-ref", "update-index", "restore"}, verb)
}

// runToEnd runs such a command where a kill of our process group does not reach it.
func runToEnd(verb string, cmd proc.Command) error {
	// git gc holds each ref's lock for a moment, and on a busy machine for longer than git waits by default.
	cmd.Argv = slices.Insert(cmd.Argv, 1, "-c", "core.filesRefLockTimeout=2000")
	if cmd.Stdin != nil && verb != "fast-import" { // which notices by itself that its input broke off
		whole, err := os.CreateTemp("", "git-review-input-") // a list that our death cut short would end in another path
		if err != nil {
			return err
		}
		defer os.Remove(whole.Name())
		defer whole.Close()
		_, copyErr := io.Copy(whole, cmd.Stdin)
		if _, err := whole.Seek(0, io.SeekStart); copyErr != nil || err != nil {
			return errors.Join(copyErr, err)
		}
		cmd.Stdin = whole
	}
	return proc.RunApart(context.Background(), cmd)
}

// Unlock removes the lock that a killed git left on a ref. The caller must be that ref's only writer.
func (r *Repo) Unlock(ref string) {
	l, _ := r.layout()
	lock := filepath.Join(l.CommonDir, filepath.FromSlash(ref)+".lock")
	for range 20 { // a git that outlived its caller is done by then
		if _, err := os.Stat(lock); errors.Is(err, fs.ErrNotExist) {
			return
		}
		time.Sleep(50 * time.Millisecond)
	}
	_ = os.Remove(lock) // if it stays, the write says so
}
