package pull

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"gitreview/internal/forge"
)

// marker is the first line of whatever we post, where no model's text can stand. It names the findings that the post
// accounts for and, on a summary, the head that was reviewed.
func marker(head string, findings []string) string {
	return fmt.Sprintf("<!-- git-review v1 head=%s findings=%s -->\n\n", head, strings.Join(findings, ","))
}

// past is what our markers say.
type past struct {
	done     bool   // this head has its review
	url      string // of that review
	findings map[string]bool
}

var patterns = sync.OnceValues(func() (marked, active *regexp.Regexp) {
	return regexp.MustCompile(`^<!-- git-review v1 head=(\w*) findings=([\w,]*) -->`), regexp.MustCompile(`(?m)^[ \t]*/\pL|<!-- git-review`)
})

func readPast(posts []forge.Post, head string) past {
	marked, _ := patterns()
	p := past{findings: map[string]bool{}}
	for _, post := range posts {
		match := marked.FindStringSubmatch(post.Body)
		if match == nil {
			continue
		}
		if match[1] == head {
			p.done, p.url = true, post.URL
		}
		for id := range strings.SplitSeq(match[2], ",") {
			p.findings[id] = true
		}
	}
	return p
}

// defuse breaks, with an invisible character, what a code block would leave as it is: a line that GitLab could take
// for a quick action, and anything like our marker.
func defuse(markdown string) string {
	_, active := patterns()
	return active.ReplaceAllStringFunc(markdown, strings.NewReplacer("/", "/\u2060", "<", "<\u2060").Replace)
}
