// Package snapshot owns what seats may read: a plain directory, outside the repository, with one tree's files.
//
// A snapshot lives in a slot of the cache, which one run holds at a time. The next run checks that nothing in the slot
// has changed, then applies the difference between the two trees. If anything has, it compares each file with its blob.
package snapshot

import (
	"crypto/sha256"
	"fmt"

	"gitreview/internal/fault"
	"gitreview/internal/git"
)

// Filter says which files to leave out, besides those that no snapshot holds. The zero value leaves out none.
type Filter struct {
	Key  string // changes whenever Omit would answer differently
	Omit func(path string) bool
}

// rules identifies everything besides the tree that decides what a snapshot holds.
func (f Filter) rules() string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "1 %s %t %s", agentNames, f.Omit != nil, f.Key)))
}

// Snapshot is a tree's files on disk. No other run touches them before Close.
type Snapshot struct {
	Dir  string
	slot *slot
}

// Open lays out a tree, or a commit's tree, byte for byte. It leaves out submodules, agent configuration,
// what the filter omits, paths that are unsafe to create, and links that lead to anything but the snapshot's own files.
func Open(repo *git.Repo, tree string, f Filter) (*Snapshot, error) {
	layout, err := repo.Layout()
	if err != nil {
		return nil, err
	}
	id, err := repo.Lookup(tree + "^{tree}")
	if err != nil {
		return nil, err
	}
	if id == "" {
		return nil, fault.Undecided.Errorf("tree %s is not in this repository; fetch it", tree)
	}
	s, err := takeSlot(layout)
	if err != nil {
		return nil, err
	}
	dir, err := s.fill(source{repo, f}, id)
	if err != nil {
		s.release()
		return nil, fmt.Errorf("make a snapshot: %w", err)
	}
	return &Snapshot{dir, s}, nil
}

// Close hands the directory back to the cache, and prunes the cache. Closing again does nothing.
func (s *Snapshot) Close() {
	if s.slot != nil {
		prune(s.slot, cacheLimits)
		s.slot.release()
		s.slot = nil
	}
}
