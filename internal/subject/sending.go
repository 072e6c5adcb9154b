package subject

import (
	"fmt"
	"runtime/debug"
	"slices"

	"gitreview/gate"
	"gitreview/internal/config"
	"gitreview/internal/fault"
	"gitreview/internal/git"
	"gitreview/internal/snapshot"
)

// MaxFiles is the most files that a change may have.
const MaxFiles = 20000

// CheckLimits refuses a change that is too large to send.
func (s *Subject) CheckLimits() error {
	files := s.Question.Change.Files
	if len(files) > MaxFiles {
		return fault.Usage.Errorf("the change has %d files, over the limit of 20,000; review it in parts, with paths after --", len(files))
	}
	var size, largest int64
	for _, f := range files {
		if s.Judge.Skip(f) == "" {
			size, largest = size+s.Judge.Size(f), max(largest, s.Judge.Size(f))
		}
		if size > gate.MaxText {
			return fault.Usage.Errorf("the change holds more text than the limit of 64 MiB; review it in parts, with paths after --, or list generated files under exclude in %s", config.PolicyPath)
		}
	}
	// By default garbage may grow as large as all that is held. Here memory counts for more than the time to collect it.
	if largest > 16<<20 {
		debug.SetGCPercent(20)
	} else if size > 32<<20 {
		debug.SetGCPercent(60)
	}
	return s.Judge.Err()
}

// Withheld is the files that no model may see.
type Withheld struct {
	lists    [][]string
	patterns []gate.Patterns
}

// Withhold reads never_send lists. Each stands alone, so that one's exception cannot undo another's pattern.
func Withhold(lists [][]string) Withheld {
	w := Withheld{lists: lists}
	for _, list := range lists {
		w.patterns = append(w.patterns, gate.NewPatterns(list...))
	}
	return w
}

// Match says whether any list keeps a file from models.
func (w Withheld) Match(path gate.Path) bool {
	return slices.ContainsFunc(w.patterns, func(p gate.Patterns) bool { return p.Match(path) })
}

// Snapshot lays out a tree without those files.
func (w Withheld) Snapshot(repo *git.Repo, tree string) (*snapshot.Snapshot, error) {
	return snapshot.Open(repo, tree, snapshot.Filter{Key: fmt.Sprintf("%q", w.lists), Omit: func(p string) bool { return w.Match(gate.Path(p)) }})
}

// Readable returns the tree that seats may read: the judged one, or for a patch the one that it would go onto.
func (s *Subject) Readable() string {
	if s.Kind == Patch {
		return s.From
	}
	return s.Tree
}

// AtHead returns no change at all: the code that is checked out, with its policy.
func (w *Workspace) AtHead() (s *Subject, err error) {
	s = &Subject{Workspace: w}
	if s.Head, err = w.Head(); err == nil {
		err = s.onHead()
	}
	if err != nil {
		return nil, err
	}
	s.Tree = s.From
	return s, s.ready()
}
