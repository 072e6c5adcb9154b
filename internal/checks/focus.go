package checks

import (
	"regexp"
	"strings"
	"sync"
)

// The patterns see a line whose strings and comments are blanked.
var (
	scriptFocus  = lazily(`(?:^|[^\w.$])((?:Deno\.)?(?:it|test|describe|context|suite|specify|bench|QUnit|Scenario|Feature)(?:\.\w+)*\.only)\s*[(.` + "`" + `]`)
	jasmineFocus = lazily(`(?:^|[{;>])\s*(fit|fdescribe|fcontext)(?:\.each\b|\s*\(\s*(?:$|["'` + "`" + `]))`)
	ginkgoFocus  = lazily(`(?:^|[^\w.]|ginkgo\.)(F(?:It|Describe|Context|When|Specify|Entry|DescribeTable|DescribeTableSubtree)|FocusConvey)\(`)
	rspecFocus   = lazily(`^\s*(?:RSpec\.)?(?:(fit|fdescribe|fcontext|fspecify|fexample|fscenario)[ (]+["'A-Z{d]|` +
		`(?:it|describe|context|specify|scenario)\b.*,\s*(:focus\b|focus: true))`)
)

func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// focused reports tests marked to run alone, which switch the others off while the suite stays green.
func focused(s *source) []Hit {
	var keywords string
	var patterns []func() *regexp.Regexp
	switch {
	case s.isFixture():
		return nil
	case s.isScript() && s.isTest():
		keywords, patterns = ".only fit( fit. fdescribe fcontext", append(patterns, scriptFocus, jasmineFocus)
	case s.isScript():
		keywords, patterns = ".only fdescribe", append(patterns, scriptFocus, jasmineFocus)
	case s.ext == ".go" && (strings.HasSuffix(s.base, "_test.go") || strings.Contains(s.text, "/ginkgo")):
		keywords, patterns = "FIt( FDescribe FContext( FWhen( FSpecify( FEntry( FocusConvey(", append(patterns, ginkgoFocus)
	case s.ext == ".rb" && s.isTest():
		keywords, patterns = "fit fdescribe fcontext fspecify fexample fscenario focus", append(patterns, rspecFocus)
	default:
		return nil
	}
	var hits []Hit
	code := sync.OnceValue(func() string { return codeOnly(s.text, s.ext) })
	for n, line := range s.added() {
		if !containsAny(line, keywords) {
			continue
		}
		line = code()[s.offset(n):][:len(line)]
		for _, pattern := range patterns {
			if match := pattern().FindStringSubmatch(line); match != nil && !strings.HasPrefix(line, "func ") {
				hits = append(hits, Hit{
					Check: "focused-test", Priority: 1, Confidence: 0.95, Line: n, EndLine: n,
					Title: "Focused test switches off the other tests",
					Body:  "`" + strings.Join(match[1:], "") + "` makes the runner skip the tests that are not focused, so a run can pass without them.",
					Fix:   "Remove the focus.",
				})
				break
			}
		}
	}
	return hits
}
