package main

import (
	"fmt"
	"strings"
	"testing"

	"gitreview/internal/scripted"
)

// selfReview answers each handout that is left, and returns their prompts. The last answer must have the outcome given.
func (c *client) selfReview(n int, more, outcome string) (prompts []string) {
	c.t.Helper()
	for i := range n {
		h, want := c.call("begin_review", `{}`, "done"), "undecided"
		if prompts = append(prompts, h.Get("prompt").String()); i == n-1 || outcome == "not_passed" {
			want = outcome
		}
		c.call("submit_review", fmt.Sprintf(`{"review":%s,"files_reviewed":%s%s}`, h.Get("review").Raw, h.Get("files").Raw, more), want, "recorded", "true")
	}
	return prompts
}

const claim = `"title":"Off by one","body":"It skips one.","priority":1,"confidence":0.9,"file":"f","line_start":9`

func TestMCPSelfReviewOnlyRaises(t *testing.T) {
	c := connect(t, "")
	c.stage(5, "wrong index")
	h := c.call("begin_review", `{}`, "done", "role", "correctness", "counts_in_gate", "false", "files.0", "f")
	c.says("5 +wrong index")
	id := `{"review":` + h.Get("review").Raw + ","
	twin := `{"review":` + c.call("begin_review", `{"role":"security"}`, "done").Get("review").Raw + ","
	c.call("begin_review", `{"role":"no-such-role"}`, "invalid")

	c.call("report_finding", id+strings.Replace(claim, "0.9", "9", 1)+`,"evidence":"x"}`, "invalid")
	c.call("report_finding", id+claim+`,"evidence":"made up"}`, "done", "grounded", "false")
	c.call("report_finding", id+claim+`,"evidence":"wrong index"}`, "done", "grounded", "true", "line_start", "5", "reported", "1")
	c.call("submit_review", id+`"files_reviewed":[]}`, "invalid", "recorded", "false")
	c.call("submit_review", id+`"files_reviewed":["f"]}`, "not_passed", "findings.0.sources.0.model", "self-reported:tester")
	c.call("submit_review", id+`"files_reviewed":["f"]}`, "invalid")
	again := `"files_reviewed":["f"],"findings":[{` + strings.Replace(claim, "Off by one", "Off by one error", 1) + `,"evidence":"wrong index"}]}`
	finding := c.call("submit_review", twin+again, "not_passed", "findings.#", "1", "findings.0.sources.#", "2").Get("findings.0.id")

	// Its word that the blocker is fixed closes nothing, and its all-clear covers nothing.
	c.stage(5, "right index")
	c.selfReview(3, `,"earlier":[{"id":`+finding.Raw+`,"status":"fixed","reason":"looked"}]`, "not_passed")
	c.call("begin_review", `{}`, "not_passed")
	c.says("allow_self_review")
	c.call("status", `{}`, "done", "passed", "false", "files.0.state", "missing")
	c.call("review", `{}`, "passed", "seats.#", "3", "fixed.0", finding.String())
}

func TestMCPSelfReviewUnderPolicy(t *testing.T) {
	c := connect(t, `[gate]\nallow_self_review = true\n`)
	c.stage(5, "wrong index")
	c.selfReview(3, `,"findings":[{`+claim+`,"evidence":"wrong index"}]`, "not_passed")
	finding := c.call("checkpoint", `{}`, "not_passed").Get("findings.0.id")
	c.stage(5, "right index")
	c.selfReview(3, `,"earlier":[{"id":`+finding.Raw+`,"status":"fixed","reason":"looked"}]`, "passed")
	c.call("checkpoint", `{}`, "passed")
	if calls, _ := scripted.Take(c.env.WorkDir); len(calls) > 0 {
		t.Errorf("%d models were asked", len(calls))
	}

	// A real review of a later edit writes spans over the self-reported steps.
	c.stage(50, "more")
	c.call("checkpoint", `{}`, "passed", "seats.#", "3")
	c.call("check", `{}`, "passed", "self_reported.files.0", "f", "self_reported.fixed.0", finding.String())
	c.says("Covered only by self-reported review: f")
	c.call("check", `{"min_models":2}`, "not_passed")
	c.sh("git reset -q --soft main; git commit -qm all; git switch -q main; : >.review/config.toml; git commit -qam strict; git switch -q work")
	c.call("check", `{}`, "not_passed", "uncovered.0.roles.#", "3", "blockers.#", "1")
}

func TestMCPSelfReviewIsBoundToItsContent(t *testing.T) {
	c := connect(t, `[gate]\nallow_self_review = true\nmin_roles = 1\n[review]\nchunk_tokens = 400\nnever_send = ["private"]\n`)
	c.sh("seq -f 'a new line, number %g' 100 >big; echo PRIVATE >private; git add big private")
	parts := int(c.call("begin_review", `{}`, "done").Get("parts_left").Int()) + 1
	all := strings.Join(c.selfReview(3*parts, "", "passed"), "")
	if parts < 2 || strings.Count(all, "number 50\n") != 3 || strings.Contains(all, "PRIVATE") {
		t.Errorf("%d parts:\n%s", parts, all)
	}

	c.sh("echo shown >>big; git add big")
	h := c.call("begin_review", `{}`, "done")
	if strings.Contains(c.text, "number 50") {
		t.Error("it was shown again what it had seen")
	}
	c.sh("seq -f 'never shown %g' 20 >>big; git add big")
	c.call("submit_review", `{"review":`+h.Get("review").Raw+`,"files_reviewed":["big"]}`, "undecided")
	c.says("has moved since")
	c.call("status", `{}`, "done", "passed", "false")

	c.sh(`printf 'key = "%s%s"\n' AKIA Q7XK2M4PLZ3VR6TB >key; git add key`)
	c.call("begin_review", `{}`, "not_passed", "prompt", "", "findings.0.credential", "true")
}
