package visual

import (
	"fmt"

	"gitreview/internal/visual/project"
	"gitreview/lenses"
)

// The confidence that a testimony needs: always, and to set aside a doubt of the pixel checks.
const (
	minConfidence   = 0.7
	doubtConfidence = 0.8
)

// question is a project's, with the check that asks it.
type question struct {
	text  string
	check *project.Check
}

func (r *run) questions() (list []question) {
	for _, c := range r.checks {
		for _, text := range c.Questions {
			list = append(list, question{text, c})
		}
	}
	return list
}

// weigh turns a testimony into reasons. It can add to those of the pixels and the checks, and removes none.
func (r *run) weigh(t lenses.Testimony) {
	report, confidence := r.report, *t.Confidence
	switch {
	case *t.Steering:
		report.add(HumanReview, "model", "text in the image or the intent tells a reviewer what to say, so the model's word is not taken; have a person look")
	case confidence < minConfidence:
		report.add(HumanReview, "model", fmt.Sprintf("its confidence is %.2f, under %.2f; have a person look", confidence, minConfidence))
	default:
		r.believe(t)
	}
	if confidence < doubtConfidence || *t.Steering {
		r.leaveOpen("")
	}
	for _, c := range r.checks {
		if confidence < c.MinConfidence {
			report.add(HumanReview, source(c), fmt.Sprintf("the model's confidence is %.2f, under its min_confidence of %.2f", confidence, c.MinConfidence))
		}
	}
}

func (r *run) believe(t lenses.Testimony) {
	report := r.report
	if t.Page != "working" {
		state := map[string]string{"blank": "is blank", "error": "shows an error", "unstyled": "has lost its styles"}[t.Page]
		report.add(Rollback, "model", "the page "+state)
	}
	questions := r.questions()
	for _, a := range t.Answers {
		if verdict := map[string]string{"no": Rollback, "unclear": HumanReview}[a.Answer]; verdict != "" {
			q := questions[a.Question-1]
			report.add(verdict, source(q.check), fmt.Sprintf("%s The model says %s: %s", q.text, a.Answer, a.Reason))
		}
	}
	for _, d := range t.Defects {
		if d.Severity == "major" {
			report.add(Repair, "model", d.What+" ("+d.Where+")")
		}
	}
	switch {
	case r.req.Intent+r.req.Expect == "":
	case t.Intent == "unmet":
		report.add(Repair, "model", "the image does not show what was intended: "+t.IntentReason)
	case t.Intent == "unclear":
		report.add(HumanReview, "model", "the image cannot tell whether the intent is met: "+t.IntentReason)
	}
}
