package pull

import (
	"fmt"

	"gitreview/internal/render"
)

// Publication is what became of --publish.
type Publication struct {
	Status   string `json:"status"`
	URL      string `json:"url,omitempty"`
	As       string `json:"as"`
	Inline   int    `json:"inline"`   // findings on their lines
	Summary  int    `json:"summary"`  // findings in the summary
	Earlier  int    `json:"earlier"`  // open findings that had been posted before
	Withheld int    `json:"withheld"` // findings for which there was no room
	Error    string `json:"error,omitempty"`
	Err      error  `json:"-"`
}

// The statuses of a publication.
const (
	Published    = "published"
	Already      = "already_published"
	NotPublished = "not_published"
)

// Line says in a line what was published, or nothing if nothing was.
func (p *Publication) Line() string {
	switch {
	case p == nil || p.Status == NotPublished:
		return ""
	case p.Status == Already:
		return "Nothing was posted, since this head already has your review: " + p.URL
	}
	text := fmt.Sprintf("Published as %s, with %s on lines and %d in the summary", p.As, render.Count(p.Inline, "finding"), p.Summary)
	if p.Earlier > 0 {
		text += fmt.Sprintf("; %d posted before", p.Earlier)
	}
	if p.Withheld > 0 {
		text += fmt.Sprintf("; no room for %d", p.Withheld)
	}
	return text + ": " + p.URL
}
