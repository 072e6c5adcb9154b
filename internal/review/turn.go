package review

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"gitreview/gate"
)

// takeTurn waits for any other run of this very request, so that a user or an agent who starts it twice pays once.
// It only saves calls, so where the lock cannot be had the run goes on.
func (r *run) takeTurn(ctx context.Context) (done func(), err error) {
	dir, _, _ := r.Repo.Storage()
	if r.req.Offline || r.req.DryRun || r.again() {
		return func() {}, nil
	}
	key := gate.Digest(16, r.report.Diff, r.report.Task, fmt.Sprint(r.roles, r.req.Models))
	lock := flock.New(filepath.Join(dir, "git-review-"+key+".flock"))
	if free, err := lock.TryLock(); !free && err == nil {
		r.notice("another run is reviewing this change; waiting for its answers")
		if _, _ = lock.TryLockContext(ctx, 50*time.Millisecond); ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
	}
	r.Notes.Reload()
	return func() {
		_ = os.Remove(lock.Path())
		_ = lock.Unlock()
	}, nil
}
