// Package document owns a Markdown file as a reader sees it: its HTML, its plain text with the source line of every
// character, and anchors, which find a passage again after the file has changed.
package document

import (
	"crypto/sha256"
	"fmt"
	"sort"
	"strings"
	"sync"
	"unicode/utf16"
)

// Document is one version of a Markdown file.
type Document struct {
	Version string   // the same for the same content, whatever its line endings
	HTML    string   // safe to put in a page: every tag in it is this package's own
	Text    string   // exactly the textContent of HTML. A block ends in a newline, and cells have tabs between
	Images  []string // the local ones, relative to the file's folder, with slashes

	headings []heading
	runs     []run
	located  sync.Map // Anchor to Place
}

// heading starts a section.
type heading struct {
	text   string
	offset int
}

// run is a stretch of Text that comes from one source line.
type run struct{ offset, unit, line int }

// Span is a range of bytes in Text.
type Span struct{ Start, End int }

// Parse renders Markdown, with GitHub's extensions.
func Parse(source string) *Document {
	source = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(source)
	d := build(source)
	d.Version = fmt.Sprintf("%.8x", sha256.Sum256([]byte(source)))
	return d
}

// Lines returns the source lines, counted from 1, that a span of text comes from.
func (d *Document) Lines(s Span) (first, last int) {
	return d.runAt(s.Start).line, d.runAt(s.End - 1).line
}

func (d *Document) runAt(offset int) run {
	if i := sort.Search(len(d.runs), func(i int) bool { return d.runs[i].offset > offset }); i > 0 {
		return d.runs[i-1]
	}
	return run{line: 1}
}

// Section returns the heading that an offset lies under, or "".
func (d *Document) Section(offset int) string {
	if i := sort.Search(len(d.headings), func(i int) bool { return d.headings[i].offset > offset }); i > 0 {
		return d.headings[i-1].text
	}
	return ""
}

// Units converts an offset in Text to UTF-16 units, which a browser counts in.
func (d *Document) Units(offset int) int {
	r := d.runAt(offset)
	return r.unit + units(d.Text[r.offset:offset])
}

// Offset is the reverse of Units. It returns the start of a character, or the end of Text.
func (d *Document) Offset(unit int) int {
	for offset, r := range d.Text {
		if unit -= utf16.RuneLen(r); unit < 0 {
			return offset
		}
	}
	return len(d.Text)
}

func units(s string) (n int) {
	for _, r := range s {
		n += utf16.RuneLen(r)
	}
	return n
}
