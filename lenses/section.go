package lenses

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"gitreview/gate"
	"gitreview/internal/change"
	"gitreview/internal/checks"
	"gitreview/internal/render"
)

// Section is one file's diff as seats see it: numbered, with credentials masked and nothing hidden.
type Section struct {
	Name  string // the path, as seats know it
	Notes []string
	Body  string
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

// NewSection renders the hunks of a step that a test selects, with so many lines of context.
func NewSection(j *gate.Judge, s gate.Step, context int, selects func(start, end int) bool) Section {
	d := Show(j, s)
	section := Section{Name: Name(s.Path), Notes: d.Notes}
	var body strings.Builder
	for _, h := range d.Hunks(context) {
		if selects != nil && !selects(h.New+1, h.NewEnd) {
			continue
		}
		body.WriteString(strings.TrimSpace("@@ "+Enclosing(d.New[:h.New])) + "\n")
		for row := range d.Rows(h) {
			writeRow(&body, row, d.CRLF)
		}
	}
	section.Body = body.String()
	return section
}

func writeRow(body *strings.Builder, row change.Row, crlf bool) {
	if row.Text == Unknown && row.Sign == ' ' {
		return
	}
	if row.Sign != '-' {
		body.WriteString(strconv.Itoa(row.Index + 1))
	}
	text, ended := strings.CutSuffix(row.Text, "\n")
	if crlf {
		text = strings.TrimSuffix(text, "\r")
	}
	body.Write([]byte{' ', row.Sign})
	body.WriteString(render.Text(text))
	if !ended {
		body.WriteString("\n\\ no newline at the end of the file")
	}
	body.WriteByte('\n')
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

// Piece is a section, or a stretch of one, with its heading.
type Piece struct {
	Heading, Body string
	Start         int // of Body, in the section's
}

// Size counts its bytes.
func (p Piece) Size() int { return len(p.Heading) + len(p.Body) + 1 }

func (p Piece) String() string { return p.Heading + p.Body }

// Piece returns the bytes [start, end) of the section's body.
func (s Section) Piece(start, end int) Piece {
	notes, heading := s.Notes, "### "+s.Name
	if end-start < len(s.Body) {
		notes = append(slices.Clip(notes), "one part; other calls show the rest")
	}
	if len(notes) > 0 {
		heading += " (" + strings.Join(notes, "; ") + ")"
	}
	if heading += "\n"; start > 0 && s.Body[start-1] != '\n' {
		heading += "(the row continues) "
	}
	return Piece{heading, s.Body[start:end], start}
}

// Split cuts the bytes [start, end) of a section's body into pieces of at most limit bytes: between hunks if it can,
// else between rows, else within one.
func (s Section) Split(start, end, limit int) (pieces []Piece) {
	for {
		if rest := s.Piece(start, end); rest.Size() <= limit || start == end {
			return append(pieces, rest)
		}
		room := min(max(limit-s.Piece(start, start).Size(), 64), end-start)
		window := s.Body[start : start+room]
		cut := strings.LastIndex(window, "\n@@") + 1
		if cut < room/2 {
			cut = strings.LastIndexByte(window, '\n') + 1
		}
		if cut == 0 {
			for cut = room; start+cut < end && !utf8.RuneStart(s.Body[start+cut]); {
				cut--
			}
		}
		if pieces, start = append(pieces, s.Piece(start, start+cut)), start+cut; start == end {
			return pieces
		}
	}
}
