package checks

import (
	"iter"
	"slices"
	"strings"
	"sync"
)

const bom = "\xef\xbb\xbf"

// source is the new content of a text file, indexed by line.
type source struct {
	File
	place
	text   string        // New without its BOM
	code   func() string // text without its comments and the insides of its strings
	starts []int         // the offset of each line, and one past the end of the text
}

func newSource(f File) *source {
	s := &source{File: f, place: locate(f.Path), text: strings.TrimPrefix(f.New, bom)}
	s.code = sync.OnceValue(func() string { return codeOnly(s.text, s.ext) })
	s.starts = make([]int, 0, strings.Count(s.text, "\n")+2)
	offset := 0
	for line := range strings.Lines(s.text) {
		s.starts = append(s.starts, offset)
		offset += len(line)
	}
	s.starts = append(s.starts, offset)
	return s
}

func (s *source) lines() int { return len(s.starts) - 1 }

// offset returns where line n starts.
func (s *source) offset(n int) int { return s.starts[n-1] }

// line returns line n without its ending.
func (s *source) line(n int) string {
	return strings.TrimRight(s.text[s.offset(n):s.offset(n+1)], "\r\n")
}

// lineAt returns the number of the line that holds an offset.
func (s *source) lineAt(offset int) int {
	n, _ := slices.BinarySearch(s.starts, offset+1)
	return min(n, s.lines())
}

func (s *source) isAdded(n int) bool {
	_, found := slices.BinarySearch(s.Added, n)
	return found
}

// added yields the added lines with their numbers.
func (s *source) added() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for _, n := range s.Added {
			if n >= 1 && n <= s.lines() && !yield(n, s.line(n)) {
				return
			}
		}
	}
}
