package snapshot

import (
	"os"
	"path/filepath"
	"slices"
	"time"
)

// limits bounds the cache, over all repositories.
type limits struct {
	slots int
	bytes int64
	age   time.Duration
}

var cacheLimits = limits{slots: 16, bytes: 4 << 30, age: 14 * 24 * time.Hour}

// prune removes the least recently used slots that are past a limit. It spares the one given and any in use.
// A failure only leaves the work to a later run.
func prune(spare *slot, limit limits) {
	type use struct {
		dir  string
		last time.Time
	}
	cache := filepath.Dir(spare.dir)
	entries, _ := list(cache)
	var others []use
	for _, info := range entries {
		dir := filepath.Join(cache, info.Name())
		if !info.IsDir() || dir == spare.dir {
			continue
		}
		if lock, err := os.Stat(filepath.Join(dir, lockFile)); err == nil {
			info = lock
		}
		others = append(others, use{dir, info.ModTime()})
	}
	slices.SortFunc(others, func(a, b use) int { return b.last.Compare(a.last) })
	count, bytes := 1, loadState(spare.dir).Seal.Bytes
	for _, u := range others {
		size := loadState(u.dir).Seal.Bytes
		if count < limit.slots && bytes+size <= limit.bytes && time.Since(u.last) < limit.age {
			count, bytes = count+1, bytes+size
		} else if s, _ := tryLock(u.dir); s != nil {
			s.destroy()
		}
	}
}

// destroy removes a slot and releases it. The lock goes last: once it is gone, another run may move in.
func (s *slot) destroy() {
	entries, _ := list(s.dir)
	for _, e := range entries {
		if e.Name() != lockFile {
			_ = removeAll(filepath.Join(s.dir, e.Name()))
		}
	}
	err := os.Remove(s.lock.Path())
	s.release()
	if err != nil { // Windows removes only a file that nobody has open
		_ = os.Remove(s.lock.Path())
	}
	_ = os.Remove(s.dir)
}
