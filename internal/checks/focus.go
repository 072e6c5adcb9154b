package checks

import (
	"regexp"
	"strings"
	"sync"
)

// The patterns see a line whose strings and comments are blanked. Their groups name the focus.
const (
	scriptFocus = `(?:^|[^\w.$])((?:Deno\.)?(?:it|test|describe|context|suite|specify|bench|QUnit|Scenario|Feature)(?:\.\w+)*\.only)\s*[(.\x60]` +
		`|(?:^|[{;>])\s*(fit|fdescribe|fcontext)(?:\.each\b|\s*\(\s*["'\x60].*(?:=>|function\b|,\s*$))`
	ginkgoFocus = `(?:^|[^\w.]|ginkgo\.)(F(?:It|Describe|Context|When|Specify|Entry|DescribeTable|DescribeTableSubtree)|FocusConvey)\(`
	rspecFocus  = `^\s*(?:RSpec\.)?(?:(fit|fdescribe|fcontext|fspecify|fexample|fscenario)[ (].*(?:\bdo\b|\{)` +
		`|(?:it|describe|context|specify|scenario)\b.*,\s*(:focus\b|focus: true))`
)

// focusSyntax returns the pattern of a focused test in a file, and words of which a line must have one to match it.
func focusSyntax(s *source) (pattern, keywords string) {
	switch {
	case s.isFixture():
	case s.isScript():
		return scriptFocus, ".only fit( fit.each fdescribe fcontext"
	case s.ext == ".go" && (strings.HasSuffix(s.base, "_test.go") || strings.Contains(s.text, "/ginkgo")):
		return ginkgoFocus, "FIt( FDescribe FContext( FWhen( FSpecify( FEntry( FocusConvey("
	case s.ext == ".rb" && s.isTest():
		return rspecFocus, "fit fdescribe fcontext fspecify fexample fscenario focus"
	}
	return "", ""
}

// focused reports tests marked to run alone, which switch the others off while the suite stays green.
func focused(s *source) []Hit {
	pattern, keywords := focusSyntax(s)
	if pattern == "" {
		return nil
	}
	var hits []Hit
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
	for n, line := range s.added() {
		if !containsAny(line, keywords) {
			continue
		}
		match := compiled().FindStringSubmatch(s.code()[s.offset(n):][:len(line)])
		if match == nil {
			continue
		}
		focus := strings.Join(match[1:], "")
		if strings.HasPrefix(line, "func "+focus) || focus == "fit" && !s.isTest() {
			continue
		}
		hits = append(hits, Hit{
			Check: "focused-test", Priority: 1, Confidence: 0.95, Line: n, EndLine: n,
			Title: "Focused test switches off the other tests",
			Body:  "`" + focus + "` makes the runner skip the tests that are not focused, so a run can pass without them.",
			Fix:   "Remove the focus.",
		})
	}
	return hits
}
