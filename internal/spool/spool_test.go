package spool

import (
	"io"
	"path/filepath"
	"strings"
	"testing"
)

func TestTextsComeBackWholeFromMemoryAndFile(t *testing.T) {
	s := &Spool{Room: 100}
	defer s.Close()
	var texts []*io.SectionReader
	for n := range 40 {
		for range n {
			_, _ = s.Write([]byte{'a' + byte(n%26), '\n'})
		}
		texts = append(texts, s.Take())
	}
	for n, text := range texts {
		got, err := io.ReadAll(text)
		if want := strings.Repeat(string(rune('a'+n%26))+"\n", n); string(got) != want || err != nil {
			t.Errorf("text %d is %q, %v", n, got, err)
		}
	}
	if s.file == nil || s.Err() != nil {
		t.Errorf("file %v, error %v", s.file, s.Err())
	}
}

func TestNoPlaceForTheFileIsAnError(t *testing.T) {
	for _, name := range []string{"TMPDIR", "TMP"} {
		t.Setenv(name, filepath.Join(t.TempDir(), "absent"))
	}
	s := &Spool{Room: 1}
	_, _ = s.Write([]byte("too long"))
	if s.Take(); s.Err() == nil {
		t.Error("no error")
	}
}
