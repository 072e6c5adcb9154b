// Package spool owns texts that may be too many to hold: the first stay in memory, and the rest go to a private file.
package spool

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
)

// Spool takes one text after another. The zero value keeps them all in memory.
type Spool struct {
	Room int // how many bytes may stay in memory; 0 for any number

	held       int
	text       []byte
	file       *os.File
	out        *bufio.Writer
	start, end int64 // of the present text in the file
	err        error
}

// Write adds to the present text. A failure is for Err to tell.
func (s *Spool) Write(p []byte) (int, error) {
	if s.held += len(p); s.out == nil && s.Room > 0 && s.held > s.Room {
		s.spill()
	}
	if s.out == nil {
		s.text = append(s.text, p...)
		return len(p), nil
	}
	s.end += int64(len(p))
	return s.out.Write(p)
}

func (s *Spool) spill() {
	if s.file, s.err = os.CreateTemp("", "git-review-diff-"); s.err != nil {
		s.Room = 0
		return
	}
	_ = os.Remove(s.file.Name()) // where an open file can go, not even SIGKILL leaves it behind
	s.out, s.end = bufio.NewWriterSize(s.file, 64<<10), int64(len(s.text))
	_, _ = s.out.Write(s.text) // Flush repeats a failure
	s.text = nil
}

// Take ends the present text and returns it. Texts can be read side by side, until Close.
func (s *Spool) Take() *io.SectionReader {
	if s.out == nil {
		text := s.text
		s.text = nil
		return io.NewSectionReader(bytes.NewReader(text), 0, int64(len(text)))
	}
	start := s.start
	s.start, s.err = s.end, cmp.Or(s.err, s.out.Flush())
	return io.NewSectionReader(s.file, start, s.end-start)
}

// Err says why a text could not be kept.
func (s *Spool) Err() error {
	if s.err == nil {
		return nil
	}
	return fmt.Errorf("set aside a large diff: %w; set TMPDIR to a writable directory with room", s.err)
}

// Close frees the file.
func (s *Spool) Close() {
	if s.file != nil {
		_ = s.file.Close()
		_ = os.Remove(s.file.Name())
	}
}
