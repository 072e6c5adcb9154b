package backend

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"gitreview/internal/qa/report"
	"gitreview/internal/render"
	"gitreview/lenses"
)

// judge works out a case's outcome from all that the tester said under its id. A pass needs proof for every check,
// and the project's files as they were.
func judge(c *report.Case, id int, accounts []lenses.Account, altered []string) error {
	var failed, blocked error
	mentioned, checks := false, 0
	for _, a := range accounts {
		if a.ID != id {
			continue
		}
		if mentioned = true; !blank(a.Blocked) {
			blocked = fmt.Errorf("the tester could not finish it: %s", a.Blocked)
		}
		for _, check := range a.Checks {
			checks++
			if check.Met == nil || blank(check.Command) || blank(check.Observed) {
				blocked = cmp.Or(blocked, fmt.Errorf("the tester gave no proof of: %s", check.Expected))
				continue
			}
			word := "met"
			if !*check.Met {
				word, failed = "not met", cmp.Or(failed, report.Failf("expected: %s", check.Expected))
			}
			c.Prove("%s: %s", word, check.Expected)
			c.Prove("$ %s\n%s", check.Command, strings.TrimSpace(check.Observed))
		}
	}
	switch {
	case !mentioned:
		return errors.New("the tester's answer leaves it out")
	case failed != nil || blocked != nil:
		return cmp.Or(failed, blocked)
	case checks == 0:
		return errors.New("the tester gave no proof")
	case len(altered) > 0:
		return fmt.Errorf("%s changed during the test, so what passed may not be your code", render.Some(altered, 3))
	}
	return nil
}

func blank(text string) bool { return strings.TrimSpace(text) == "" }
