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
		opens, closes := s.isMarker(line, "<<<<<<<"), s.isMarker(line, ">>>>>>>")
		if closes && !open && s.isProse() && strings.Count(line, " ") > 1 && !strings.HasSuffix(line, ")") {
			continue // a deeply quoted sentence
		}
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

// isMarker reports whether line is the marker and a label. Without a label, in prose, it is an underline.
// SEARCH and REPLACE label the blocks of an edit format that coding agents use.
func (p place) isMarker(line, marker string) bool {
	rest, ok := strings.CutPrefix(line, marker)
	if !ok {
		return false
	}
	label := strings.TrimSpace(rest)
	if label == "" {
		return !p.isProse()
	}
	return rest[0] == ' ' && !listed("SEARCH REPLACE", label) && !containsAny(label, "<<< >>>")
}

// quoting follows a file from top to bottom to tell where it may be showing a conflict rather than
// having one: in a fenced block of prose, or in a string of several lines in a test.
type quoting struct {
	*source
	done  int    // lines read
	fence string // what opened the current block
}

func (q *quoting) at(n int) bool {
	if q.isCode() && q.isTest() {
		return q.code()[q.offset(n)] == ' '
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
