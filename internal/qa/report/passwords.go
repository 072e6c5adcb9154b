package report

import (
	"net/url"
	"slices"
	"strings"

	"gitreview/internal/qa/suite"
)

// passwords are those typed in a run so far, in each form in which an address, a page or a log may give them back.
type passwords []string

// Hide masks a password in all that the run reports from now on. A very short one would match ordinary text, and is left.
func (c *Case) Hide(password string) {
	if len(password) < 4 || slices.Contains(*c.passwords, password) {
		return
	}
	query := url.QueryEscape(password)
	form := strings.NewReplacer("%2A", "*", "~", "%7E").Replace(query) // as a browser has it
	*c.passwords = append(*c.passwords, password, query, form, strings.ReplaceAll(query, "+", "%20"))
	slices.SortFunc(*c.passwords, func(a, b string) int { return len(b) - len(a) }) // one may hold another
}

func (p *passwords) mask(text string) string {
	if p != nil {
		for _, password := range *p {
			text = strings.ReplaceAll(text, password, suite.Masked)
		}
	}
	return text
}
