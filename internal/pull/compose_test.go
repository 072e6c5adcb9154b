package pull

import (
	"fmt"
	"strings"
	"testing"

	"gitreview/gate"
	"gitreview/internal/forge"
	"gitreview/internal/review"
)

func TestASummaryFitsAndItsMarkerIsTrue(t *testing.T) {
	report, before := &review.Report{Rating: new(1.0)}, past{findings: map[string]bool{}}
	for i := range 2000 {
		id, odd := fmt.Sprintf("%08x", i), strings.Repeat("`中|", 200)
		before.findings[id] = i%4 == 3
		report.Files = append(report.Files, review.File{Path: gate.Path(odd), State: gate.Skipped})
		report.Roles, report.Models = append(report.Roles, odd), append(report.Models, odd)
		claim := gate.Claim{Priority: 3 - i/1990, Confidence: 1, Title: "t", Body: strings.Repeat("<中", i%50), File: "f"}
		report.Findings = append(report.Findings, gate.Finding{ID: id, State: gate.Open, Claim: claim})
	}
	for _, language := range []string{"", "简体中文"} {
		out, count, err := compose(report, forge.Pull{Head: "abc"}, nil, before, language)
		if err != nil || len(out.Summary) > maxBody || count.Summary+count.Withheld != 1500 || count.Earlier != 500 {
			t.Fatalf("%d bytes, %+v, %v", len(out.Summary), count, err)
		}
		after := readPast([]forge.Post{{Body: out.Summary}}, "abc")
		if !after.done || len(after.findings) != count.Summary || !after.findings[fmt.Sprintf("%08x", 1998)] {
			t.Errorf("the marker names %d findings of %d, or not the most severe", len(after.findings), count.Summary)
		}
	}
}
