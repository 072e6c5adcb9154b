package corpus

import (
	"math"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"gitreview/gate"
	"gitreview/internal/change"
	"gitreview/internal/checks"
)

// code is the lines of a program without its comments and its inline tests.
type code struct {
	lines []string
	at    []int // where each is in the file, from 0
}

func codeOf(file, text string) (c code) {
	if path.Ext(file) == ".rs" {
		if at := syntax().rustTests.FindStringIndex(text); at != nil {
			text = text[:at[0]]
		}
	}
	bare := checks.Uncommented(file, text)
	for i, line := range change.Lines(text) {
		kept := bare[:len(line)]
		if bare = bare[len(line):]; kept != line {
			if kept = strings.TrimRight(kept, " \t\r\n"); kept == "" {
				continue
			}
			kept += line[len(strings.TrimRight(line, "\r\n")):]
		}
		c.lines, c.at = append(c.lines, kept), append(c.at, i)
	}
	return c
}

// size counts the lines of code that a case adds and removes.
type size struct{ added, removed int }

func (s size) lines() int { return s.added + s.removed }

func (s *size) grow(by size) { s.added, s.removed = s.added+by.added, s.removed+by.removed }

// distance tells both counts apart, because undoing a fix mostly removes, and other work mostly adds.
func (s size) distance(to size) float64 {
	apart := func(a, b int) float64 { return math.Abs(math.Log(float64(a+1) / float64(b+1))) }
	return apart(s.added, to.added) + apart(s.removed, to.removed)
}

// rewrite is how the code of one file of a case's head differs in its base.
type rewrite struct {
	base   string  // the head with the other version's code, and still its own comments
	places []Place // the head's lines that matter
	size
	tells bool   // one of those lines has a comment that owns up to a flaw
	edits string // their text, to know the same change again
}

// rewriteAs carries only code over from the other version, so that no comment in the diff can name a bug.
func rewriteAs(file, head, other string) (r rewrite) {
	lines, ours, theirs := change.Lines(head), codeOf(file, head), codeOf(file, other)
	if len(ours.lines) == 0 {
		return rewrite{base: head}
	}
	base, before := slices.Clone(lines), make([]string, len(lines)+1)
	for _, e := range change.Compare(strings.Join(ours.lines, ""), strings.Join(theirs.lines, "")).Edits {
		was, now := strings.Join(ours.lines[e.Old:e.OldEnd], ""), strings.Join(theirs.lines[e.New:e.NewEnd], "")
		if strings.TrimSpace(was+now) == "" {
			continue
		}
		for _, i := range ours.at[e.Old:e.OldEnd] {
			base[i], r.tells = "", r.tells || syntax().confession.MatchString(lines[i])
		}
		place := Place{File: gate.Path(file)}
		if e.OldEnd > e.Old {
			before[ours.at[e.Old]] = now
			place.LineStart, place.LineEnd = ours.at[e.Old]+1, ours.at[e.OldEnd-1]+1
		} else { // the head lacks something, between two lines
			gap := 0
			if e.Old > 0 {
				gap = ours.at[e.Old-1] + 1
			}
			before[gap] = now
			place.LineStart, place.LineEnd = max(gap, 1), ours.at[min(e.Old, len(ours.at)-1)]+1
		}
		if r.grow(size{e.OldEnd - e.Old, e.NewEnd - e.New}); essence(was) != essence(now) {
			r.places, r.edits = append(r.places, place), r.edits+was+now
		}
	}
	var text strings.Builder
	for i, line := range append(base, "") {
		text.WriteString(before[i] + line)
	}
	r.base = text.String()
	return r
}

// essence drops from code what does not decide how it behaves: imports, the wording of messages, and layout.
func essence(text string) string {
	return strings.Join(strings.Fields(syntax().incidental.ReplaceAllString(text, "")), "")
}

type patterns struct{ incidental, rustTests, confession *regexp.Regexp }

var syntax = sync.OnceValue(func() patterns {
	const (
		imports = `^\s*(?:import\b|from \S+ import\b|use \w|#include\b).*$|^\t(?:\w+ )?"[\w./-]+"\r?$`
		message = `"[^"\n]*\pL \pL+ \pL[^"\n]*"|'[^'\n]*\pL \pL+ \pL[^'\n]*'`
	)
	return patterns{
		incidental: regexp.MustCompile("(?m)" + imports + "|" + message),
		rustTests:  regexp.MustCompile(`(?m)^#\[cfg\(test\)\]\s+mod \w+ \{`),
		confession: regexp.MustCompile(`(?://|/\*|#|--).*\b(?:TODO|FIXME|XXX|HACK|BUG)\b`),
	}
})
