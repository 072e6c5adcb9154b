package checks

import "strings"

// conflicts reports what is left of a merge conflict. A line of '=' alone is an underline, not evidence.
func conflicts(s *source) []Hit {
	if s.isFixture() && !s.isCode() {
		return nil
	}
	var hits []Hit
	quoted := quoting{source: s}
	open := false
	for n, line := range s.added() {
		opens, closes := isMarker(line, "<<<<<<<"), isMarker(line, ">>>>>>>")
		switch {
		case closes && open:
			hits[len(hits)-1].EndLine, open = n, false
		case opens || closes:
			hit := Hit{
				Check: "conflict-marker", Priority: 0, Confidence: 0.98, Line: n, EndLine: n,
				Title: "Merge conflict marker left in the file",
				Body:  "A conflict from a merge, rebase or stash was not fully resolved.",
				Fix:   "Keep the right side of the conflict and delete the marker lines.",
			}
			if quoted.at(n) || s.isFixture() {
				hit = hit.doubted("It is in a code block, string or fixture, so it may be an example.")
			}
			hits, open = append(hits, hit), opens
		}
	}
	return hits
}

// isMarker reports whether line is the marker and a label, as git writes them.
// SEARCH and REPLACE label the blocks of an edit format that coding agents use.
func isMarker(line, marker string) bool {
	label, ok := strings.CutPrefix(line, marker)
	label, spaced := strings.CutPrefix(label, " ")
	return ok && spaced && label != "" && !listed("SEARCH REPLACE", label) && !strings.Contains(label, marker[:3])
}

// quoting follows a file from top to bottom to tell where it may be showing a conflict rather than
// having one: in a fenced block of prose, or in a string of several lines in a test.
type quoting struct {
	*source
	done  int    // lines read
	fence string // what opened the current block
	code  string // the text without its strings and comments
}

func (q *quoting) at(n int) bool {
	if q.isCode() && q.isTest() {
		if q.code == "" {
			q.code = codeOnly(q.text, q.ext)
		}
		return q.code[q.offset(n)] == ' '
	}
	for ; q.isProse() && q.done < n-1; q.done++ {
		line := strings.TrimSpace(q.line(q.done + 1))
		fence := line[:skip(line, 0, func(c byte) bool { return c == line[0] })]
		switch {
		case q.fence != "":
			if line == fence && strings.HasPrefix(fence, q.fence) {
				q.fence = ""
			}
		case strings.HasPrefix(fence, "```") && !strings.Contains(line[len(fence):], "`"), strings.HasPrefix(fence, "~~~") && q.ext != ".rst",
			listed("---- ....", line) && listed(".adoc .asciidoc", q.ext):
			q.fence = fence
		}
	}
	return q.fence != ""
}
