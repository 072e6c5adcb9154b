// Package format owns how a result reads for another program: as Markdown, as SARIF, and as GitHub's workflow
// annotations. In each, foreign text stays text, and a run that did not see everything says so.
package format

import (
	"slices"
	"strings"

	"gitreview/gate"
	"gitreview/internal/render"
	"gitreview/internal/review"
	"gitreview/internal/ship"
	"gitreview/internal/view"
)

// Names lists the formats that Result.In writes.
var Names = []string{"markdown", "sarif", "github"}

// Result is what the formats show of a review, a check or a failure. Its texts are plain: each format escapes them.
type Result struct {
	Version   string // of the program
	Status    string // a review's, or Failed
	Verdict   string
	Gaps      []string // why the findings are not the whole story; with any, this is no pass
	Details   []string
	Findings  []gate.Finding // open, dismissed and just fixed
	Uncovered []gate.Path    // the files that fail a check
	Appendix  string         // the plan of a dry run, and the seats' own answers
	Next      string
}

// Failed is the status of a check that was not passed, or of a run that ended with no result.
const Failed = "failed"

// OfReview returns the result of a review.
func OfReview(r *review.Report) Result {
	result := Result{Status: r.Status, Next: r.Next, Gaps: slices.Clone(r.Errors), Appendix: plain(view.Exchange, r)}
	result.summarize(plain(view.ReviewVerdict, r))
	result.Findings = gate.Select(r.Findings, func(f gate.Finding) bool {
		return f.State == gate.Open || f.State == gate.Dismissed || slices.Contains(r.Fixed, f.ID)
	})
	switch missing := r.Count(gate.Missing); {
	case r.Status == review.DryRun:
		result.Gaps = append(result.Gaps, "this was a dry run; no model looked")
	case r.ChecksOnly:
		result.Gaps = append(result.Gaps, "only the built-in checks ran; no model looked")
	case missing > 0:
		result.Gaps = append(result.Gaps, render.Count(missing, "file")+" not fully reviewed")
	}
	result.Details = slices.DeleteFunc(result.Details, func(line string) bool { return slices.Contains(r.Errors, line) })
	return result
}

// OfCheck returns the result of a check.
func OfCheck(d *ship.Decision) Result {
	result := Result{Status: Failed, Next: d.Next, Findings: slices.Concat(d.Blockers, d.Dismissed)}
	result.summarize(plain(view.CheckVerdict, d))
	// The blockers are the first reason, and speak for themselves.
	if result.Gaps = d.Reasons[min(len(d.Blockers), 1):]; d.Passed {
		result.Status = review.Pass
	}
	for _, f := range d.Uncovered {
		result.Uncovered = append(result.Uncovered, f.Path)
	}
	return result
}

// OfFailure returns the result of a run that could give none, so that an empty file is never taken for a clean one.
func OfFailure(cause string) Result {
	return Result{Status: Failed, Verdict: "? Incomplete: git review ended with no result", Gaps: []string{cause}}
}

func plain[T any](write func(*render.Page, T), result T) string {
	page := render.NewPage(nil)
	write(page, result)
	return strings.TrimSpace(page.String())
}

// summarize takes the words of the terminal's summary, so that every format gives the same verdict.
func (r *Result) summarize(text string) {
	r.Verdict, text, _ = strings.Cut(text, "\n")
	for line := range strings.Lines(text) {
		r.Details = append(r.Details, strings.TrimSpace(line))
	}
}

// In writes the result in one of Names.
func (r Result) In(name string) (string, error) {
	switch name {
	case "sarif":
		return r.SARIF()
	case "github":
		return r.Annotations(), nil
	}
	return r.Markdown(), nil
}

// explain returns what a finding says under its title.
func explain(f gate.Finding) string {
	parts := []string{f.Body, "", f.Note}
	if f.Fix != "" {
		parts[1] = "Fix: " + f.Fix
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n")
}

// level returns how loud a finding is. Only a blocker is an error.
func level(f gate.Finding, least string) string {
	switch {
	case f.Blocking:
		return "error"
	case f.Weight() == 2 && f.Confidence >= gate.Confident:
		return "warning"
	}
	return least
}
