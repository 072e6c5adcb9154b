package notes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"gitreview/gate"
)

// Batch is records that land together. It reads as the store would after they have landed.
type Batch struct {
	*Store
	err     error
	force   bool
	paid    bool             // it holds answers, which are kept even if they cannot be signed
	vouched map[Key][]string // what the write's seal is to list
}

// Prove makes the write fail, even if it adds nothing, where the notes cannot be written.
func (b *Batch) Prove() { b.force = true }

func (b *Batch) add(kind string, value any, keys ...Key) {
	r, err := newRecord(kind, value)
	b.err = cmp.Or(b.err, err)
	for _, k := range keys {
		b.vouch(k, r, value)
		b.put(r, k)
	}
}

// put files a record under a key, unless it is there.
func (b *Batch) put(r Record, k Key) {
	present, err := b.read(k)
	if b.err = cmp.Or(b.err, err); b.err == nil && !holds(present, r) {
		b.pending[k] = append(b.pending[k], r)
	}
}

func holds(records []Record, r Record) bool {
	return slices.ContainsFunc(records, func(other Record) bool { return other.Line == r.Line })
}

// list adds a record to the last page of a list, unless the pages that readers look at have it.
func (b *Batch) list(kind string, value any, k Key) {
	r, err := newRecord(kind, value)
	b.err = cmp.Or(b.err, err)
	b.append(r, k)
}

func (b *Batch) append(r Record, k Key) {
	count, countErr := b.pages(k)
	recent, _, recentErr := b.latest(k, recentPages)
	last := max(0, count-1)
	page, pageErr := b.read(k.page(last))
	if b.err = cmp.Or(b.err, countErr, recentErr, pageErr); b.err != nil || holds(recent, r) {
		return
	}
	if len(page) >= pageSize || r.Kind == "link" && len(page) >= gate.PageOfLinks {
		last++
	}
	b.pending[k.page(last)] = append(b.pending[k.page(last)], r)
}

const (
	lockWait = time.Minute
	maxRaces = 20
)

// Write commits what fill adds, all or nothing. Fill runs under a lock that all worktrees share, and sees the
// latest notes. It runs again if a writer that takes no lock, such as stock git, got in between.
func (s *Store) Write(message string, fill func(*Batch) error) error {
	if s.trial {
		b := &Batch{Store: s}
		return cmp.Or(fill(b), b.err)
	}
	unlock, err := s.Lock()
	if err != nil {
		return err
	}
	defer unlock()
	defer clear(s.pending)
	for races := 0; ; races++ {
		s.Reload()
		clear(s.pending)
		b := &Batch{Store: s}
		if err := cmp.Or(s.load(), fill(b), b.err); err != nil {
			return err
		}
		unsigned := b.sign()
		if unsigned != nil && !b.paid || len(s.pending) == 0 && (!b.force || s.tip != "" && s.probe() == nil) {
			return unsigned
		}
		err := s.commit(message)
		if err == nil {
			return unsigned
		}
		if now, _ := s.repo.Lookup(s.ref); races == maxRaces || now == s.tip && !s.unstick() {
			return unwritable(err)
		}
	}
}

func unwritable(err error) error {
	return fmt.Errorf("cannot write %s: %w; make sure that the git directory is writable and has room", Ref, err)
}

// Writable says, without adding to the notes, why a write would fail.
func (s *Store) Writable() error {
	unlock, err := s.Lock()
	if err != nil {
		return err
	}
	defer unlock()
	if err := s.probe(); err != nil {
		return err
	}
	_, err = s.exists(tasksKey())
	return err
}

// probe tries what a commit needs of the file system: room, permission, and a ref that is not locked.
func (s *Store) probe() error {
	dir, _, _ := s.repo.Storage()
	for _, part := range []string{"objects", filepath.Dir(s.ref)} {
		file := filepath.Join(dir, part, ".git-review-probe") // the writers' lock makes it ours
		err := os.WriteFile(file, make([]byte, 16<<10), 0o600)
		_ = os.Remove(file)
		if err != nil && !errors.Is(err, os.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) { // git makes it, or keeps refs another way
			return unwritable(err)
		}
	}
	if _, err := os.Stat(filepath.Join(dir, s.ref+".lock")); err == nil {
		return fmt.Errorf("%s.lock is in the way; if no git is running, remove it from %s", s.ref, dir)
	}
	return nil
}

// Lock keeps our other writers out until unlock is called. The system frees it if this process dies.
func (s *Store) Lock() (unlock func(), err error) {
	dir, _, err := s.repo.Storage()
	if err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(dir, "git-review.flock"), flock.SetPermissions(0o666))
	ctx, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	if _, err := lock.TryLockContext(ctx, 2*time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("another git review has held %s for %v; wait for it, or end it", lock.Path(), lockWait)
	} else if err != nil {
		return nil, unwritable(err)
	}
	return func() { _ = lock.Unlock() }, nil
}

// unstick removes the ref's lock file if one of our own writers was killed while git held it, and says whether it did.
// We hold the writers' lock, so the mark that such a writer leaves cannot be a live one's.
func (s *Store) unstick() bool {
	dir, _, _ := s.repo.Storage()
	refLock := filepath.Join(dir, s.ref+".lock")
	if !s.crashed {
		return false
	}
	s.crashed = false
	time.Sleep(time.Second) // a git that outlived its caller is done by then
	err := os.Remove(refLock)
	return err == nil || errors.Is(err, os.ErrNotExist)
}

func (s *Store) commit(message string) error {
	files, err := s.files()
	if err != nil {
		return err
	}
	dir, _, _ := s.repo.Storage()
	mark := filepath.Join(dir, "git-review.writing")
	if _, err := os.Stat(mark); err == nil {
		s.crashed = true
	}
	if err := os.WriteFile(mark, nil, 0o666); err != nil {
		return err
	}
	defer os.Remove(mark)
	tip, err := s.repo.WriteFiles(s.ref, s.tip, message, []string{"keys"}, files)
	if err == nil {
		s.tip, s.crashed = tip, false
		s.remember()
	}
	return err
}
