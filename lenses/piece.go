package lenses

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// Len counts the bytes of the body.
func (s Section) Len() int { return int(s.Body.Size()) }

// Slice returns the bytes [start, end) of the body.
func (s Section) Slice(start, end int) (string, error) { return s.read("", start, end) }

func (s Section) read(heading string, start, end int) (string, error) {
	text := append(make([]byte, 0, len(heading)+end-start), heading...)
	if n, err := s.Body.ReadAt(text[len(heading):cap(text)], int64(start)); n < end-start {
		return "", fmt.Errorf("read back the diff of %s: %w", s.Name, err)
	}
	return string(text[:cap(text)]), nil
}

// Piece is a section, or a stretch of one, with its heading.
type Piece struct {
	Heading    string
	Start, End int // in the section's body
	of         Section
}

// Size counts its bytes.
func (p Piece) Size() int { return len(p.Heading) + p.End - p.Start + 1 }

// Text returns the heading and the stretch.
func (p Piece) Text() (string, error) { return p.of.read(p.Heading, p.Start, p.End) }

// Piece returns the bytes [start, end) of the section's body.
func (s Section) Piece(start, end int) Piece {
	notes, heading := s.Notes, "### "+s.Name
	if end-start < s.Len() {
		notes = append(slices.Clip(notes), "one part; other calls show the rest")
	}
	if len(notes) > 0 {
		heading += " (" + strings.Join(notes, "; ") + ")"
	}
	if heading += "\n"; start > 0 {
		if before, _ := s.Slice(start-1, start); before != "\n" {
			heading += "(the row continues) "
		}
	}
	return Piece{heading, start, end, s}
}

// Split cuts the bytes [start, end) of a section's body into pieces of at most limit bytes: between hunks if it can,
// else between rows, else within one. What it cannot read is left whole, for Text to fail on.
func (s Section) Split(start, end, limit int) (pieces []Piece) {
	for {
		rest := s.Piece(start, end)
		if rest.Size() <= limit || start == end {
			return append(pieces, rest)
		}
		room := min(max(limit-s.Piece(start, start).Size(), 64), end-start)
		window, err := s.Slice(start, min(start+room+1, end))
		if err != nil {
			return append(pieces, rest)
		}
		cut := strings.LastIndex(window[:room], "\n@@") + 1
		if cut < room/2 {
			cut = strings.LastIndexByte(window[:room], '\n') + 1
		}
		if cut == 0 {
			for cut = room; cut < len(window) && !utf8.RuneStart(window[cut]); {
				cut--
			}
		}
		if pieces, start = append(pieces, s.Piece(start, start+cut)), start+cut; start == end {
			return pieces
		}
	}
}
