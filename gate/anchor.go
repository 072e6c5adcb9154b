package gate

import (
	"slices"
	"strings"
	"unicode"

	"gitreview/internal/change"
)

// Anchor ties a finding to one content of one file, in ways that outlast edits, rebases and renames.
// It holds hashes of lines, never their text.
type Anchor struct {
	Finding string `json:"finding"`
	N       int    `json:"n"` // one more than that of any anchor known when it was made
	Path    Path   `json:"path"`
	State   State  `json:"state"`
	Start   int    `json:"line_start,omitempty"` // 0 where the finding is about another file, or no line
	End     int    `json:"line_end,omitempty"`

	Lines  []string `json:"lines,omitempty"`  // the flagged lines, the most telling first
	Around []string `json:"around,omitempty"` // the nearest lines above and below that one
	Common bool     `json:"common,omitempty"` // that line occurs more than once in the file
	Places []string `json:"places,omitempty"` // where in the base the flagged edit was made

	Attached bool     `json:"attached,omitempty"` // the finding is about a file outside the change
	Open     bool     `json:"open,omitempty"`     // a seat raised it here, or said that it is still open
	Asked    bool     `json:"asked,omitempty"`    // a seat was asked about it here, and did not close it
	Voids    []string `json:"voids,omitempty"`    // fixes that held here when it was raised again
	Foreign  bool     `json:"foreign,omitempty"`  // only the place carried it here, from other work
	Work     Work     `json:"work,omitempty"`
	After    []string `json:"after,omitempty"` // the contents that this one grew out of
	Sighting
	Unsigned bool `json:"-"` // a signature is required, and it has none that counts
}

// Sighting names the tree in which something was seen, and the commit that its branch began from.
type Sighting struct {
	Tree string `json:"tree"`
	Base string `json:"base"`
}

// Tag is something that a change can be searched for findings by.
type Tag struct {
	Kind  string // blob, line or place
	Value string
}

// Tags returns what the anchor is filed under.
func (a Anchor) Tags() (tags []Tag) {
	if a.State != Absent {
		tags = append(tags, Tag{"blob", a.State.ID()})
	}
	if len(a.Lines) > 0 {
		tags = append(tags, Tag{"line", a.Lines[0]})
	}
	for _, place := range a.Places {
		tags = append(tags, Tag{"place", place})
	}
	return tags
}

const (
	markDigits = 16
	maxFlagged = 8 // lines that an anchor remembers
	nearby     = 3 // lines within which an edit belongs to a finding
)

// hashed is a content's lines as marks.
type hashed struct {
	lines []string
	marks []string       // "" for a line that says nothing, such as a lone brace
	count map[string]int // by mark
	pairs map[string]bool
}

// mark hashes a line, whatever its indentation.
func mark(line string) string {
	if !strings.ContainsFunc(line, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
		return ""
	}
	return Digest(markDigits, "line", strings.TrimSpace(line))
}

func (j *Judge) hash(s State) *hashed {
	h, ok := j.hashed[s]
	if !ok {
		h = &hashed{count: map[string]int{}}
		if !j.Opaque("", s) {
			h.lines = change.Lines(j.Text(s))
		}
		for _, line := range h.lines {
			m := mark(line)
			if h.marks = append(h.marks, m); m != "" {
				h.count[m]++
			}
		}
		j.hashed[s] = h
	}
	return h
}

// around returns the marks of the nearest telling lines above and below one.
func (h *hashed) around(i int) (marks []string) {
	for _, direction := range []int{-1, 1} {
		for k := i + direction; k >= 0 && k < len(h.marks); k += direction {
			if h.marks[k] != "" {
				marks = append(marks, h.marks[k])
				break
			}
		}
	}
	return marks
}

// Anchor ties a finding to the lines [start, end], counted from 1, of a file's new content; 0 for no lines.
func (j *Judge) Anchor(f Step, start, end int) Anchor {
	a := Anchor{Path: f.Path, State: f.New, Start: start, End: end}
	if f.New == Absent {
		a.Places = j.places(f, change.Edit{}, true)
	}
	if start == 0 || f.New == Absent {
		return a
	}
	h, d := j.hash(f.New), j.Diff(f)
	var flagged []int
	for i := start - 1; i < min(end, len(h.marks)); i++ {
		if h.marks[i] != "" {
			flagged = append(flagged, i)
		}
	}
	added := func(i int) bool {
		return slices.ContainsFunc(d.Edits, func(e change.Edit) bool { return e.New <= i && i < e.NewEnd })
	}
	slices.SortStableFunc(flagged, func(x, y int) int {
		if order := First(added(x), added(y)); order != 0 {
			return order
		}
		return len(strings.TrimSpace(h.lines[y])) - len(strings.TrimSpace(h.lines[x]))
	})
	for n, i := range flagged[:min(len(flagged), maxFlagged)] {
		if a.Lines = append(a.Lines, h.marks[i]); n == 0 {
			a.Around, a.Common = h.around(i), h.count[h.marks[i]] > 1
		}
	}
	for _, e := range editsAt(d, start-1, end) {
		a.Places = append(a.Places, j.places(f, e, true)...)
	}
	if a.Places = a.Places[:min(len(a.Places), maxFlagged)]; len(a.Lines) > 0 && !a.Common { // once shipped, the line is a place too
		a.Places = union(a.Places, []string{place(f.Path, "removed", a.Lines[0])})
	}
	return a
}

// editsAt returns the edits that touch the new lines [start, end), or failing that those near them.
func editsAt(d change.Diff, start, end int) (edits []change.Edit) {
	for _, margin := range []int{0, nearby} {
		for _, e := range d.Edits {
			if e.Near(start, end, margin) {
				edits = append(edits, e)
			}
		}
		if len(edits) > 0 {
			break
		}
	}
	return edits
}

// places names where an edit was made: by the old lines above it, those below it, and each that it removed.
// With sure, only by those that could not be another place in the file.
func (j *Judge) places(f Step, e change.Edit, sure bool) (names []string) {
	name := func(what ...string) { names = append(names, place(f.OldPath(), what...)) }
	switch {
	case f.Old == Absent:
		name("created")
		return names
	case f.New == Absent:
		name("deleted")
		return names
	}
	old := j.hash(f.Old)
	for side, context := range [][]string{old.lines[max(0, e.Old-nearby):e.Old], old.lines[e.OldEnd:min(len(old.lines), e.OldEnd+nearby)]} {
		if !sure || len(context) < nearby || occurrences(old.lines, context) == 1 {
			name([]string{"above", "below"}[side], strings.Join(context, ""))
		}
	}
	for _, m := range old.marks[e.Old:e.OldEnd] {
		if m != "" && (!sure || old.count[m] == 1) {
			name("removed", m)
		}
	}
	return names
}

func place(path Path, what ...string) string {
	return Digest(markDigits, append([]string{string(path)}, what...)...)
}

func occurrences(lines, run []string) (n int) {
	for i := 0; i+len(run) <= len(lines); i++ {
		if slices.Equal(lines[i:i+len(run)], run) {
			n++
		}
	}
	return n
}

// locate returns where an anchor's lines are in a content, and whether they still read as they did.
func (j *Judge) locate(a Anchor, s State) (start, end int, intact bool) {
	if a.State.ID() == s.ID() || a.Start == 0 {
		return a.Start, a.End, true
	}
	h := j.hash(s)
	intact = len(a.Lines) > 0 && h.count[a.Lines[0]] > 0
	start, end = a.Start, a.End
	if j.here(a.State) {
		from, to := j.Diff(Step{Old: a.State, New: s}).Follow(a.Start-1, a.End)
		start, end = from+1, max(to, from+1)
	}
	start, end = min(start, len(h.marks)), min(end, len(h.marks))
	if intact && !slices.Contains(h.marks[start-1:end], a.Lines[0]) && (!a.Common || !j.here(a.State)) {
		start = slices.Index(h.marks, a.Lines[0]) + 1
		end = start
	}
	return start, end, intact
}
