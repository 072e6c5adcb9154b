//go:build external

package format

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"gitreview/gate"
	"gitreview/internal/review"
)

// faults returns the errors that Microsoft's validator finds in logs. It exits 0 whatever it finds.
// It runs with no network, since one of its rules visits the addresses in a log.
func faults(t *testing.T, logs ...string) string {
	t.Helper()
	dir := t.TempDir()
	args := []string{"--net", "--map-root-user", "sarif-multitool", "validate", "--output", "report.sarif"}
	for i, log := range logs {
		name := string(rune('a'+i)) + ".sarif"
		if err := os.WriteFile(filepath.Join(dir, name), []byte(log), 0o600); err != nil {
			t.Fatal(err)
		}
		args = append(args, name)
	}
	validator := exec.CommandContext(t.Context(), "unshare", args...)
	validator.Dir, validator.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1"}
	out, err := validator.CombinedOutput()
	report, _ := os.ReadFile(filepath.Join(dir, "report.sarif"))
	if err != nil || !gjson.GetBytes(report, "runs.0.invocations.0.executionSuccessful").Bool() {
		t.Fatalf("sarif-multitool: %v\n%s", err, out)
	}
	return gjson.GetBytes(report, `runs.0.results.#(level=="error")#.ruleId`).Raw
}

func TestTheValidatorAcceptsSARIF(t *testing.T) {
	var findings []gate.Finding
	for i, s := range append(awkward()[:40], "c:d/é #?.go", "%41/..a") {
		findings = append(findings, gate.Finding{
			ID: s, State: []string{gate.Open, gate.Dismissed}[i%2], Blocking: i%4 == 0, Note: "meant", Sources: []gate.Source{{Model: "m", Role: []string{"tests", "security", "own"}[i%3]}},
			Claim: gate.Claim{Priority: i % 4, Confidence: 0.9, Title: "title " + s, Body: s, File: gate.Path("x" + strings.ReplaceAll(s, "//", "/")), LineStart: i % 5},
		})
	}
	var logs []string
	for _, r := range []Result{
		OfReview(&review.Report{Status: review.Pass}),
		OfReview(&review.Report{Status: review.Blocked, Findings: findings}),
		OfReview(&review.Report{Status: review.Incomplete, Errors: []string{"no answer"}}),
		{Status: Failed, Verdict: "Not passed", Gaps: []string{"1 file not fully reviewed"}, Uncovered: []gate.Path{"a:b"}},
		OfFailure("unknown revision"),
	} {
		log, err := r.SARIF()
		if err != nil {
			t.Fatal(err)
		}
		logs = append(logs, log)
	}
	if got := faults(t, logs...); got != "[]" {
		t.Errorf("the validator found %s", got)
	}
	if got := faults(t, strings.Replace(logs[1], `"ruleIndex": 0`, `"ruleIndex": 99`, 1)); got == "[]" {
		t.Error("the validator accepted a broken log")
	}
}
