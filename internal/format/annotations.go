package format

import (
	"fmt"
	"slices"
	"strings"

	"gitreview/gate"
	"gitreview/internal/render"
	"gitreview/internal/review"
	"gitreview/internal/view"
)

// Annotations writes the result as commands of a GitHub workflow, one a line and nothing else.
// The verdict comes first, since GitHub shows only a step's first few annotations of each level.
func (r Result) Annotations() string {
	var b strings.Builder
	data := strings.NewReplacer("%", "%25", "\n", "%0A")
	value := strings.NewReplacer("%", "%25", "\n", "%0A", ":", "%3A", ",", "%2C")
	annotate := func(level string, at gate.Claim, title, message string) {
		var place string
		if at.File != "" {
			place = "file=" + value.Replace(render.Text(string(at.File))) + ","
		}
		if at.File != "" && at.LineStart > 0 {
			place += fmt.Sprintf("line=%d,endLine=%d,", at.LineStart, max(at.LineStart, at.LineEnd))
		}
		rest := place + "title=" + value.Replace(render.Line(title)) + "::" + data.Replace(render.Text(strings.TrimSpace(message)))
		b.WriteString("::" + level + " " + render.Disarm(rest) + "\n")
	}
	summary := slices.Concat([]string{r.Verdict}, r.Gaps, r.Details, []string{r.Appendix})
	annotate(r.level("notice"), gate.Claim{}, "git review", strings.Join(summary, "\n"))
	for _, f := range r.Findings {
		if f.State == gate.Open {
			annotate(level(f, "notice"), f.Claim, fmt.Sprintf("P%d %s", f.Priority, f.Title), explain(f)+"\n\n"+f.ID+" · "+view.Provenance(f))
		}
	}
	for _, path := range r.Uncovered {
		annotate("error", gate.Claim{File: path}, "Not reviewed", notReviewed)
	}
	return b.String()
}

const notReviewed = "This file has not been seen by the roles and models that the policy needs."

// level returns how loud the verdict is.
func (r Result) level(least string) string {
	switch {
	case r.Status != review.Pass && r.Status != review.ChecksOnly && r.Status != review.DryRun:
		return "error"
	case len(r.Gaps) > 0:
		return "warning"
	}
	return least
}
