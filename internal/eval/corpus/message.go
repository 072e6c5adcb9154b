package corpus

import (
	"regexp"
	"strings"
	"sync"

	"gitreview/internal/git"
)

type vocabulary struct{ kind, mends, closes, corrects, cosmetic, reverts, routine *regexp.Regexp }

var words = sync.OnceValue(func() vocabulary {
	anyOf := func(list string) *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(?:` + strings.Join(strings.Fields(list), "|") + `)\b`)
	}
	return vocabulary{
		kind:     regexp.MustCompile(`(?i)^\W*(feat|feature|chore|docs?|style|refactor|perf|tests?|build|ci|revert|release)(\(.*?\))?!?:`),
		mends:    anyOf(`(?:bug|hot)?fix(?:e[sd]|ing)? bugs? regression crash(?:es)? panic(?:s|king)? deadlock race leak`),
		closes:   regexp.MustCompile(`(?i)\b(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?):? (?:issue )?#\d+`),
		corrects: anyOf(`avoid prevent don.t do.not never only ensure handle preserve correct(?:ly)? properly wrong incorrect missing`),
		cosmetic: anyOf(`todos? names naming typos? spell(?:ing)? misspell\w* grammar wording docs? godocs? docstrings? documentation readme comments? changelog examples?
			lint\w* eslint golangci\w* clippy vet staticcheck flake8 mypy pylint gofmt style formatting whitespace indentation warnings?
			ci builds? compil\w+ tests? testing flaky coverage refactor\w* clean.?up renam\w+ unused deprecat\w+
			deps? dependenc\w+ bump upgrade types typings? type.(?:hints?|annotations?|definitions?|errors?) merge rebase revert wip`),
		reverts: regexp.MustCompile(`This reverts commit ([0-9a-f]{40,64})`),
		routine: anyOf(`bump release version revert merge wip`),
	}
})

// mendsSomething says whether a commit may be a fix of any sort. It errs towards yes, to keep clean cases clean.
func mendsSomething(c git.Commit) bool {
	return words().mends.MatchString(c.Message) || strings.Contains(strings.ToLower(c.Subject()), "revert")
}

// fixesBug says whether a commit says that it mends how the program behaves. It errs towards no.
func fixesBug(c git.Commit) bool {
	// "Fixes #12" closes a wish as often as a bug, so the rest of the subject must say which.
	w := words()
	rest := w.closes.ReplaceAllString(c.Subject(), "")
	mends := w.mends.MatchString(rest) || rest != c.Subject() && w.corrects.MatchString(rest)
	return mends && !w.kind.MatchString(rest) && !w.cosmetic.MatchString(rest)
}

// ordinary says whether a commit is a piece of work that is not a fix.
func ordinary(c git.Commit) bool {
	return !words().mends.MatchString(c.Subject()) && !words().routine.MatchString(c.Subject())
}

// reverted returns the commits that others take back.
func reverted(commits []git.Commit) map[string]bool {
	ids := map[string]bool{}
	for _, c := range commits {
		for _, match := range words().reverts.FindAllStringSubmatch(c.Message, -1) {
			ids[match[1]] = true
		}
	}
	return ids
}
