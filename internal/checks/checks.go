// Package checks owns the built-in checks, which need no model, and the masking of credentials.
// It is pure, and does nothing at start-up: it runs inside the commit hook.
package checks

import (
	"cmp"
	"fmt"
	"slices"
)

// File is one changed file. A deleted file has no New and no Size.
type File struct {
	Path     string
	Old, New string
	Added    []int // 1-based numbers of the lines of New that the change added, ascending
	Binary   bool
	Size     int64 // of the new content; New is empty for a binary too large to read
}

// Hit is something that a check found. It never holds the value of a credential.
type Hit struct {
	Check            string
	Title, Body, Fix string
	Priority         int
	Confidence       float64
	Line, EndLine    int  // in New; 0 when the hit is about the whole file
	Credential       bool // nothing may be sent until this is removed or dismissed
}

// Blocker reports whether the hit stops a commit.
func (h Hit) Blocker() bool { return h.Priority <= 1 && h.Confidence >= 0.8 }

// doubted turns a blocker into advice, and says why.
func (h Hit) doubted(reason string) Hit {
	h.Priority, h.Confidence, h.Credential = 2, 0.5, false
	h.Body += " " + reason
	return h
}

// Run returns what the checks find in a file's change, in the order of its lines.
func Run(f File) []Hit {
	if f.Binary {
		return append(binaryCredentials(f), largeBinary(f)...)
	}
	if len(f.New) == 0 {
		return nil
	}
	s := newSource(f)
	hits := conflicts(s)
	if !slices.ContainsFunc(hits, Hit.Blocker) {
		hits = append(hits, syntax(s)...) // Markers break the syntax too; one finding is enough.
	}
	hits = slices.Concat(credentials(s), hits, bidi(s), focused(s))
	slices.SortStableFunc(hits, func(a, b Hit) int { return cmp.Compare(a.Line, b.Line) })
	return hits
}

const mebibyte = 1 << 20

func largeBinary(f File) []Hit {
	size := max(f.Size, int64(len(f.New)))
	if size < mebibyte {
		return nil
	}
	return []Hit{{
		Check: "large-binary", Priority: 2, Confidence: 0.9,
		Title: fmt.Sprintf("Large binary file (%.1f MiB)", float64(size)/mebibyte),
		Body:  "Git keeps every version of this file for good, and every clone downloads them all.",
		Fix:   "Build or download it when it is needed, or track it with Git LFS.",
	}}
}
