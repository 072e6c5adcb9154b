package highlight

import (
	"strings"

	"gitreview/internal/change"
)

const (
	lookAhead   = 4    // added lines tried for each removed one
	longestLine = 1000 // bytes
)

// Words pairs the lines that an edit removed with those that it added, where they are mostly the same, and marks
// as Changed what differs within each pair.
func Words(removed, added []Line) {
	for _, old := range removed {
		for i, line := range added[:min(len(added), lookAhead)] {
			if pair(old, line) {
				added = added[i+1:]
				break
			}
		}
	}
}

func pair(a, b Line) bool {
	if len(a.Text) > longestLine || len(b.Text) > longestLine {
		return false
	}
	before, oldAt := words(a.Text)
	after, newAt := words(b.Text)
	edits := change.Compare(before, after).Edits
	changed := 0
	for _, e := range edits {
		changed += oldAt[e.OldEnd] - oldAt[e.Old] + newAt[e.NewEnd] - newAt[e.New]
	}
	if 2*changed > len(strings.TrimSpace(a.Text))+len(strings.TrimSpace(b.Text)) {
		return false
	}
	for _, e := range edits {
		for _, marks := range [][]Mark{a.Marks[oldAt[e.Old]:oldAt[e.OldEnd]], b.Marks[newAt[e.New]:newAt[e.NewEnd]]} {
			for i := range marks {
				marks[i] |= Changed
			}
		}
	}
	return true
}

// words puts each word or sign of a line on a line of its own. It also returns where each starts, and where the last ends.
func words(line string) (text string, starts []int) {
	line = strings.TrimSuffix(line, "\n")
	var b strings.Builder
	for at := 0; at < len(line); {
		end := at + max(1, wordSize(line[at:]))
		b.WriteString(line[at:end] + "\n")
		starts, at = append(starts, at), end
	}
	return b.String(), append(starts, len(line))
}
