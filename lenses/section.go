package lenses

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"gitreview/gate"
	"gitreview/internal/change"
	"gitreview/internal/checks"
	"gitreview/internal/render"
	"gitreview/internal/spool"
)

// Section is one file's diff as seats see it: numbered, with credentials masked and nothing hidden.
type Section struct {
	Name  string // the path, as seats know it
	Notes []string
	Body  *io.SectionReader
}

// Name returns a path as seats know it: itself, or quoted if it would not stay on one line of text.
func Name(path gate.Path) string {
	if name := string(path); render.Line(name) == name && strings.TrimSpace(name) == name {
		return name
	}
	return strconv.Quote(string(path))
}

// Unknown stands, in a content pieced together from a patch, for a line that the patch does not show.
const Unknown = "\uFFFC\n"

// Shown is one file's diff as it may be shown, to a seat or on a page: with credentials masked.
type Shown struct {
	change.Diff
	Notes []string // what the lines do not say, such as a change of mode
	CRLF  bool     // carriage returns are just how the file ends its lines
}

// Show returns the diff of a step whose new content is not a binary.
func Show(j *gate.Judge, s gate.Step) Shown {
	d := Shown{Notes: describe(s)}
	if j.Opaque(s.OldPath(), s.Old) {
		s.Old, d.Notes = gate.Absent, append(d.Notes, "was binary")
	}
	d.Diff = j.Diff(s)
	// The edits are found in the real text, so that a changed credential still shows as a changed line.
	masked := func(state gate.State, lines []string) []string {
		if text := j.Text(state); text != "" {
			if hidden := checks.Mask(string(s.Path), text); hidden != text {
				return change.Lines(hidden)
			}
		}
		return lines
	}
	d.CRLF = allCRLF(d.Old) && allCRLF(d.New)
	d.Old, d.New = masked(s.Old, d.Old), masked(s.New, d.New)
	return d
}

// NewSection renders into a spool the hunks of a step that a test selects, with so many lines of context.
func NewSection(into *spool.Spool, j *gate.Judge, s gate.Step, context int, selects func(start, end int) bool) Section {
	d := Show(j, s)
	var line []byte
	for _, h := range d.Hunks(context) {
		if selects != nil && !selects(h.New+1, h.NewEnd) {
			continue
		}
		_, _ = io.WriteString(into, strings.TrimSpace("@@ "+Enclosing(d.New[:h.New]))+"\n")
		for row := range d.Rows(h) {
			line = appendRow(line[:0], row, d.CRLF)
			_, _ = into.Write(line)
		}
	}
	return Section{Name(s.Path), d.Notes, into.Take()}
}

func appendRow(line []byte, row change.Row, crlf bool) []byte {
	if row.Text == Unknown && row.Sign == ' ' {
		return line
	}
	if row.Sign != '-' {
		line = strconv.AppendInt(line, int64(row.Index+1), 10)
	}
	text, ended := strings.CutSuffix(row.Text, "\n")
	if crlf {
		text = strings.TrimSuffix(text, "\r")
	}
	line = append(append(line, ' ', row.Sign), render.Text(text)...)
	if !ended {
		line = append(line, "\n\\ no newline at the end of the file"...)
	}
	return append(line, '\n')
}

// allCRLF says whether carriage returns are just how the file ends its lines, and so not worth showing.
func allCRLF(lines []string) bool {
	for _, line := range lines {
		if strings.HasSuffix(line, "\n") && !strings.HasSuffix(line, "\r\n") && line != Unknown {
			return false
		}
	}
	return true
}

// Enclosing returns the nearest line above that starts a declaration, as git's hunk headers do.
func Enclosing(above []string) string {
	for i := len(above) - 1; i >= max(0, len(above)-500); i-- {
		first, _ := utf8.DecodeRuneInString(above[i])
		if line := strings.TrimSpace(above[i]); unicode.IsLetter(first) && strings.ContainsAny(line[len(line)-1:], "{(:") {
			return render.Clip(render.Line(line), 80)
		}
	}
	return ""
}

func describe(s gate.Step) (notes []string) {
	switch {
	case s.Old == gate.Absent:
		notes = append(notes, "new")
	case s.New == gate.Absent:
		notes = append(notes, "deleted")
	case s.Old.Mode() != s.New.Mode():
		notes = append(notes, fmt.Sprintf("mode %s to %s", s.Old.Mode(), s.New.Mode()))
	}
	if s.From != "" {
		notes = append(notes, "renamed from "+Name(s.From))
	}
	switch mode := s.New.Mode(); {
	case s.New.Submodule():
		notes = append(notes, "submodule")
	case mode == "120000":
		notes = append(notes, "symbolic link")
	case mode == "100755" && s.Old == gate.Absent:
		notes = append(notes, "executable")
	}
	return notes
}
