package corpus

import (
	"cmp"
	"slices"

	"gitreview/internal/change"
	"gitreview/internal/git"
)

// laterFixed says whether a later fix touched lines that a commit wrote. A file that was since moved or deleted
// cannot be followed, and counts as fixed.
func (m *miner) laterFixed(c candidate) (bool, error) {
	for _, later := range slices.Backward(m.commits[:c.index]) {
		for _, f := range m.changes[later.ID] {
			if !slices.ContainsFunc(c.before, func(v version) bool { return v.path == f.Path }) {
				continue
			}
			if !f.New.Regular() {
				return true, nil
			}
			if f.Old.Regular() && mendsSomething(later) {
				if authors, err := m.blame(later, f); err != nil || slices.Contains(authors, c.Origin) {
					return true, err
				}
			}
		}
	}
	return false, nil
}

// blame returns the commits that wrote the lines which a fix changed in a file, and the line to either side.
func (m *miner) blame(fix git.Commit, f git.Change) (ids []string, err error) {
	if ids, known := m.blamed[fix.ID+f.Path]; known {
		return ids, nil
	}
	before, beforeErr := m.Repo.Blob(f.Old.ID)
	after, afterErr := m.Repo.Blob(f.New.ID)
	if err := cmp.Or(beforeErr, afterErr); err != nil || before == "" {
		return nil, err
	}
	diff := change.Compare(before, after)
	var ranges [][2]int
	for _, e := range diff.Edits {
		ranges = append(ranges, [2]int{max(e.Old, 1), min(e.OldEnd+1, len(diff.Old))})
	}
	if len(ranges) > 0 {
		ids, err = m.Repo.Blame(m.commits[len(m.commits)-1].Parent(), fix.Parent(), f.Path, ranges)
	}
	m.blamed[fix.ID+f.Path] = ids
	return ids, err
}
