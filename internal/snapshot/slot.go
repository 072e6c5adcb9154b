package snapshot

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"gitreview/internal/config"
	"gitreview/internal/fault"
	"gitreview/internal/fspath"
	"gitreview/internal/git"
)

// What a slot holds.
const (
	lockFile   = "lock" // its modification time is the slot's last use
	stateFile  = "state.json"
	rootPrefix = "tree-"
)

// slot is a locked folder of the cache, with room for one snapshot of one repository.
type slot struct {
	dir  string
	lock *flock.Flock
}

// state is what a slot held when it was last handed to a run.
type state struct {
	Tree  string
	Rules string
	Seal  seal
	Links []link
	Lossy bool
}

// takeSlot locks the repository's first free slot, in the cache or else in the temporary directory.
func takeSlot(l git.Layout) (s *slot, err error) {
	for _, cache := range []string{
		filepath.Join(config.CacheDir(), "snapshots"),
		filepath.Join(os.TempDir(), fmt.Sprintf("git-review-snapshots-%d", os.Geteuid())),
	} {
		if s, err = takeSlotIn(cache, l); err == nil {
			return s, nil
		}
	}
	return nil, fault.Usage.Errorf("no place for a snapshot: %w; set XDG_CACHE_HOME to a writable directory outside the repository", err)
}

func takeSlotIn(cache string, l git.Layout) (*slot, error) {
	cache, err := filepath.Abs(cache)
	if err != nil {
		return nil, err
	}
	for _, dir := range []string{l.Top, strings.TrimSuffix(l.CommonDir, "/.git")} {
		if fspath.Within(cache, dir) {
			return nil, fmt.Errorf("%s is inside the repository", cache)
		}
	}
	if err := makePrivate(cache); err != nil {
		return nil, err
	}
	// Seats compare paths with their working directory, which has no link in it.
	if cache, err = filepath.EvalSymlinks(cache); err != nil {
		return nil, err
	}
	repo := sha256.Sum256([]byte(l.CommonDir))
	for n := 0; ; n++ {
		dir := filepath.Join(cache, fmt.Sprintf("%x-%d", repo[:8], n))
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return nil, err
		}
		s, err := tryLock(dir)
		if err != nil {
			return nil, err
		}
		if s != nil {
			_ = os.Chtimes(filepath.Join(dir, lockFile), time.Time{}, time.Now())
			return s, nil
		}
	}
}

// makePrivate makes a folder that only this user can enter. In the temporary directory, another may have got there first.
func makePrivate(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	info, err := os.Lstat(dir)
	if err != nil {
		return err
	}
	if !info.IsDir() || !owned(info) {
		return fmt.Errorf("%s is a link, or another user's", dir)
	}
	return os.Chmod(dir, 0o700)
}

// tryLock returns nil if another run holds the slot, or has just pruned it.
func tryLock(dir string) (*slot, error) {
	s := &slot{dir, flock.New(filepath.Join(dir, lockFile), flock.SetFlag(os.O_CREATE|os.O_RDWR))}
	locked, err := s.lock.TryLock()
	if errors.Is(err, fs.ErrNotExist) && !hasEntry(s.lock.Path()) {
		return nil, nil
	}
	if !locked {
		return nil, err
	}
	if !s.held() {
		s.release()
		return nil, nil
	}
	return s, nil
}

func hasEntry(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// held says whether the file that we locked is still the slot's lock.
func (s *slot) held() bool {
	locked, err := s.lock.Stat()
	named, statErr := os.Stat(s.lock.Path())
	return err == nil && statErr == nil && os.SameFile(locked, named)
}

func (s *slot) release() { _ = s.lock.Close() }

// root returns the slot's snapshot directory, and removes anything else that a seat left beside it.
// The name is random, so that if the cache is deleted under a run, no other tree appears at the path that it uses.
func (s *slot) root() (root string, err error) {
	entries, err := list(s.dir)
	if err != nil {
		return "", err
	}
	for _, e := range entries {
		path := filepath.Join(s.dir, e.Name())
		switch {
		case e.Name() == lockFile, e.Name() == stateFile && e.Mode().IsRegular():
		case root == "" && e.IsDir() && strings.HasPrefix(e.Name(), rootPrefix):
			root = path
		default:
			if err := removeAll(path); err != nil {
				return "", err
			}
		}
	}
	if root == "" {
		return os.MkdirTemp(s.dir, rootPrefix)
	}
	return root, os.Chmod(root, 0o700)
}

// loadState returns the zero state, which matches nothing, if a slot has none that can be read.
func loadState(dir string) (st state) {
	data, err := os.ReadFile(filepath.Join(dir, stateFile))
	if err != nil || json.Unmarshal(data, &st) != nil {
		return state{}
	}
	return st
}

func (s *slot) forget() error { return os.RemoveAll(filepath.Join(s.dir, stateFile)) }

func (s *slot) save(st state) error {
	data, err := json.Marshal(st)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(s.dir, stateFile), data, 0o600)
}
