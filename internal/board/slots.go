package board

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"gitreview/internal/config"
)

const (
	defaultParallel = 4
	slotPoll        = 50 * time.Millisecond
)

// slots limits the calls to one provider across all runs on this machine.
// A slot is a file lock, so the system frees it when its run dies.
type slots struct {
	provider string
	taken    chan struct{} // this run's calls, in order of arrival
	freed    chan struct{} // wakes one of them that is waiting for a lock
}

func newSlots(provider string, limit int) *slots {
	return &slots{provider, make(chan struct{}, limit), make(chan struct{}, limit)}
}

// acquire takes a slot, and calls waiting first if none is free.
// Where locks cannot be made it tells warn, and the limit holds for this run alone.
func (s *slots) acquire(ctx context.Context, waiting func(), warn func(error)) (release func(), err error) {
	if len(s.taken) == cap(s.taken) {
		waiting()
	}
	select {
	case s.taken <- struct{}{}:
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	for tries := 0; ctx.Err() == nil; tries++ {
		if lock, busy := s.tryLock(warn); !busy {
			return func() { s.release(lock) }, nil
		}
		if tries == 0 {
			waiting()
		}
		select {
		case <-s.freed:
		case <-time.After(slotPoll): // another run cannot wake us
		case <-ctx.Done():
		}
	}
	<-s.taken
	return nil, context.Cause(ctx)
}

// tryLock returns no lock if every slot is busy, or if locks cannot be made.
func (s *slots) tryLock(warn func(error)) (_ *flock.Flock, busy bool) {
	dir := filepath.Join(config.StateDir(), "slots")
	err := os.MkdirAll(dir, 0o700)
	for i := 0; i < cap(s.taken) && err == nil; i++ {
		lock := flock.New(filepath.Join(dir, fmt.Sprintf("%d-%s.lock", i, url.QueryEscape(s.provider))))
		if _, err = lock.TryLock(); lock.Locked() {
			return lock, false
		}
	}
	warn(err)
	return nil, err == nil
}

func (s *slots) release(lock *flock.Flock) {
	if lock != nil {
		_ = lock.Unlock() // at worst it is held until this run ends
	}
	<-s.taken
	select {
	case s.freed <- struct{}{}:
	default:
	}
}
