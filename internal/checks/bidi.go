package checks

import (
	"fmt"
	"strings"
	"unicode"
)

// The controls that reorder a stretch of text. The marks U+200E, U+200F and U+061C are not among them.
const (
	embeddings = "\u202a\u202b"
	overrides  = "\u202d\u202e"
	isolates   = "\u2066\u2067\u2068"
	pops       = "\u202c\u2069"
	controls   = embeddings + overrides + isolates + pops
)

// bidi reports controls that make a line display in another order than it is compiled in.
func bidi(s *source) []Hit {
	var hits []Hit
	for n, line := range s.added() {
		if !strings.Contains(line, "\xe2") || !strings.ContainsAny(line, controls) {
			continue
		}
		rightToLeft := strings.ContainsFunc(line, func(r rune) bool {
			return unicode.In(r, unicode.Arabic, unicode.Hebrew, unicode.Syriac, unicode.Thaana, unicode.Nko)
		})
		writing := s.isProse() || isTranslation(s)
		if writing && (rightToLeft || !strings.ContainsAny(line, overrides)) || rightToLeft && contained(line) {
			continue
		}
		hit := Hit{
			Check: "bidi", Priority: 0, Confidence: 0.9, Line: n, EndLine: n,
			Title: "Hidden bidirectional control character",
			Body: fmt.Sprintf("The line holds %U, which reorders text on screen, so what a person reads may not be what runs (CVE-2021-42574).",
				[]rune(line[strings.IndexAny(line, controls):])[0]),
			Fix: "Delete the character, or write it as an escape.",
		}
		isData := listed(".json .xml .html .htm .csv .tsv .svg .yml .yaml .properties", s.ext)
		if writing || s.isFixture() || isData && (rightToLeft || s.isTest()) {
			hit = hit.doubted("This file is prose or data, so it may be meant.")
		}
		hits = append(hits, hit)
	}
	return hits
}

func isTranslation(s *source) bool {
	return listed(".po .pot .ftl .xlf .xliff .xtb .arb .strings .stringsdict .xcstrings .resx .srt .vtt", s.ext) ||
		!s.isCode() && (containsAny(s.Path, "i18n l10n") || s.named("locale locales lang langs languages translation translations messages strings intl"))
}

// contained reports whether every control is closed before the string or comment that it is in can end.
func contained(line string) bool {
	depth := 0
	for i, r := range line {
		switch {
		case strings.ContainsRune(pops, r):
			depth = max(depth-1, 0)
		case strings.ContainsRune(controls, r):
			depth++
		case depth > 0 && (isQuote(line[i]) || strings.ContainsRune(";#", r) || containsAny(line[i:min(len(line), i+2)], "*/ /* //")):
			return false
		}
	}
	return depth == 0
}
