package format

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"gitreview/gate"
	"gitreview/internal/render"
	"gitreview/internal/view"
)

const sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

type object = map[string]any

// sarifRun gathers results, and the rules that they name.
type sarifRun struct{ rules, results []object }

// SARIF writes the result as a SARIF 2.1.0 log. Its invocation is successful only if there is no gap.
func (r Result) SARIF() (string, error) {
	run := sarifRun{[]object{}, []object{}}
	for _, f := range r.Findings {
		if f.State != gate.Fixed {
			run.finding(f)
		}
	}
	for _, path := range r.Uncovered {
		id := fmt.Sprintf("%.8x", sha256.Sum256([]byte(path)))
		run.add("not-reviewed", "A file that has not been reviewed.", "error", id, gate.Claim{File: path}, notReviewed)
	}
	notifications := []object{{"level": r.level("note"), "message": message(strings.Join(append([]string{r.Verdict}, r.Details...), "\n"))}}
	for _, gap := range r.Gaps {
		notifications = append(notifications, object{"level": "error", "message": message(gap)})
	}
	data, err := json.MarshalIndent(object{"$schema": sarifSchema, "version": "2.1.0", "runs": []object{{
		"tool":        object{"driver": object{"name": "git-review", "version": cmp.Or(r.Version, "unknown"), "rules": run.rules}},
		"invocations": []object{{"executionSuccessful": len(r.Gaps) == 0, "toolExecutionNotifications": notifications}},
		"results":     run.results,
		"properties":  object{"status": r.Status},
	}}}, "", "  ")
	return render.JSON(string(data)) + "\n", err
}

func (run *sarifRun) finding(f gate.Finding) {
	rule := "review"
	if len(f.Sources) > 0 {
		rule = f.Sources[0].Role
	}
	about := "A finding of the " + rule + " role."
	if f.Automatic() {
		about = "A finding of the built-in checks."
	}
	result := run.add(rule, about, level(f, "note"), f.ID, f.Claim, f.Title+"\n\n"+explain(f))
	result["properties"] = object{"id": f.ID, "priority": f.Priority, "confidence": f.Confidence, "blocking": f.Blocking, "sources": f.Sources}
	if f.State == gate.Dismissed {
		result["suppressions"] = []object{{"kind": "external", "status": "accepted", "justification": render.Text(view.Reason(f))}}
	}
}

func (run *sarifRun) add(rule, about, level, id string, at gate.Claim, text string) object {
	index := slices.IndexFunc(run.rules, func(known object) bool { return known["id"] == rule })
	if index < 0 {
		index = len(run.rules)
		run.rules = append(run.rules, object{"id": rule, "shortDescription": message(about), "fullDescription": message(about), "help": message(about)})
	}
	// SARIF wants suppressions on every result or on none.
	result := object{
		"ruleId": rule, "ruleIndex": index, "level": level, "message": message(text), "suppressions": []object{},
		"partialFingerprints": object{"gitReviewFinding/v1": id},
	}
	if at.File != "" {
		start := max(at.LineStart, 1) // readers want a line even for a whole file
		result["locations"] = []object{{"physicalLocation": object{
			"artifactLocation": object{"uri": uri(at.File)}, "region": object{"startLine": start, "endLine": max(start, at.LineEnd)},
		}}}
	}
	run.results = append(run.results, result)
	return result
}

// message keeps a text from being read as SARIF's placeholders, {0}, or its links, [text](target).
func message(text string) object {
	return object{"text": strings.NewReplacer("{", "{{", "}", "}}", "](", "] (").Replace(strings.TrimSpace(render.Text(text)))}
}

// uri returns a relative reference. Colons are encoded too, so that no name reads as a scheme.
func uri(path gate.Path) string {
	segments := strings.Split(string(path), "/")
	for i, segment := range segments {
		segments[i] = strings.ReplaceAll(url.PathEscape(segment), ":", "%3A")
	}
	return strings.Join(segments, "/")
}
