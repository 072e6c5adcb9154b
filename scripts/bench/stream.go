package main

import (
	"fmt"
	"strings"
	"time"
)

// stream is input for git fast-import, the quick way to a large repository.
type stream struct{ strings.Builder }

// commit starts a commit. Only the first of a ref that already exists needs a parent.
func (s *stream) commit(ref, message, parent string) {
	fmt.Fprintf(s, "commit %s\ncommitter Bench <bench@example.com> %d +0000\ndata %d\n%s\n", ref, time.Now().Unix(), len(message), message)
	if parent != "" {
		fmt.Fprintf(s, "from %s\n", parent)
	}
}

func (s *stream) file(path, text string) {
	fmt.Fprintf(s, "M 100644 inline %s\ndata %d\n%s\n", path, len(text), text)
}

func (s *stream) note(commit, text string) {
	fmt.Fprintf(s, "N inline %s\ndata %d\n%s\n", commit, len(text), text)
}

// load imports a stream, and empties it.
func (r repo) load(s *stream) {
	r.feed(s.String(), "git", "fast-import", "--quiet")
	s.Reset()
}
