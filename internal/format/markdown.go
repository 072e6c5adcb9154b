package format

import (
	"fmt"
	"slices"
	"strings"

	"gitreview/gate"
	"gitreview/internal/view"
)

// Markdown writes the result as a page. The verdict comes first, where a reader of a comment starts.
func (r Result) Markdown() string {
	blocks := []string{"## " + Text(r.Verdict)}
	if len(r.Gaps) > 0 {
		blocks = append(blocks, "**This is not a pass of a complete review:** "+Text(strings.Join(r.Gaps, "; ")))
	}
	blocks = append(blocks, list(r.Details, Text))
	section := func(heading, body string) {
		if body != "" {
			blocks = append(blocks, "### "+heading, body)
		}
	}
	in := func(state string, blocking bool) []gate.Finding {
		return gate.Select(r.Findings, func(f gate.Finding) bool { return f.State == state && f.Blocking == blocking })
	}
	section("Blockers", inFull(in(gate.Open, true)))
	section("Not reviewed", list(r.Uncovered, func(p gate.Path) string { return Code(string(p)) }))
	section("Advice", inFull(in(gate.Open, false)))
	section("Fixed", list(in(gate.Fixed, false), closed))
	section("Dismissed", list(in(gate.Dismissed, false), closed))
	if r.Appendix != "" {
		section("Seats", Fence(r.Appendix))
	}
	if r.Next != "" {
		blocks = append(blocks, "**Next:** "+Text(r.Next))
	}
	return join(blocks) + "\n"
}

// Finding writes one finding in Markdown, with no heading: what, where, the code, why, the fix, and who raised it.
func Finding(f gate.Finding) string {
	blocks := []string{headline(f)}
	if f.Evidence != "" {
		blocks = append(blocks, Fence(f.Evidence))
	}
	return join(append(blocks, Prose(explain(f)), Code(f.ID)+" · "+Text(view.Provenance(f))))
}

func headline(f gate.Finding) string {
	return fmt.Sprintf("**P%d** %s · %s", f.Priority, Text(f.Title), Code(f.Where()))
}

func closed(f gate.Finding) string {
	return headline(f) + " · " + Code(f.ID) + " · " + Text(view.Reason(f))
}

func inFull(findings []gate.Finding) string {
	var blocks []string
	for _, f := range findings {
		blocks = append(blocks, Finding(f))
	}
	return strings.Join(blocks, "\n\n---\n\n")
}

func list[T any](items []T, write func(T) string) string {
	var lines []string
	for _, item := range items {
		lines = append(lines, "- "+write(item))
	}
	return strings.Join(lines, "\n")
}

func join(blocks []string) string {
	return strings.Join(slices.DeleteFunc(blocks, func(block string) bool { return block == "" }), "\n\n")
}
