package forge

import (
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
)

// File is one file of a forge's diff.
type File struct {
	Path, OldPath string
	Patch         string // hunks, with no header; empty where the forge found them too large
}

// Place is a run of a file's new lines, within one hunk.
type Place struct {
	Path, OldPath string
	First, Last   int
	OldLast       int // the last line's old number; 0 if it was added
}

// Place returns the part of some new lines that lies in the first hunk to hold any of them.
func (f File) Place(first, last int) (Place, bool) {
	files, _, err := gitdiff.Parse(strings.NewReader("--- a/f\n+++ b/f\n" + strings.TrimSuffix(f.Patch, "\n") + "\n"))
	if err != nil || len(files) != 1 || first < 1 {
		return Place{}, false
	}
	for _, h := range files[0].TextFragments {
		p := Place{Path: f.Path, OldPath: f.OldPath, First: max(first, int(h.NewPosition)), Last: min(max(first, last), int(h.NewPosition+h.NewLines-1))}
		if p.First <= p.Last {
			p.OldLast = oldNumber(h, p.Last)
			return p, true
		}
	}
	return Place{}, false
}

func oldNumber(h *gitdiff.TextFragment, number int) int {
	before, after := int(h.OldPosition), int(h.NewPosition)
	for _, line := range h.Lines {
		if line.Op == gitdiff.OpContext && after == number {
			return before
		}
		if line.Old() {
			before++
		}
		if line.New() {
			after++
		}
	}
	return 0
}
