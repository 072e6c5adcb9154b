package lenses

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Visual is what a call about a screenshot holds.
type Visual struct {
	Images       []string // what each attached one is
	Changes      string
	Expect       string
	Doubts       []string
	Intent       string
	Questions    []Question
	Instructions string
	Language     string
}

// Question is one that a project asks of an image. They are numbered from 1.
type Question struct {
	N    int
	Text string
}

// Prompt assembles the call.
func (v Visual) Prompt() Prompt {
	var text strings.Builder
	execute(&text, "visual.md", v)
	return Prompt{System: embedded("visual-system.md"), Text: text.String(), Schema: schema("visual.schema.json")}
}

// Testimony is what a seat says that it saw in a screenshot. It holds no verdict.
type Testimony struct {
	Description  string   `json:"description"`
	Page         string   `json:"page"`
	Defects      []Defect `json:"defects"`
	Intent       string   `json:"intent"`
	IntentReason string   `json:"intent_reason"`
	Answers      []Reply  `json:"answers"`
	Steering     *bool    `json:"steering"`
	Confidence   *float64 `json:"confidence"`
}

// Defect is something visibly wrong.
type Defect struct {
	What     string `json:"what"`
	Where    string `json:"where"`
	Severity string `json:"severity"`
}

// Reply answers a Question.
type Reply struct {
	Question int    `json:"question"`
	Answer   string `json:"answer"`
	Reason   string `json:"reason"`
}

// ParseTestimony accepts a testimony only if it is whole, and answers each of so many questions. One that says that
// it saw no image needs nothing else. The error is for the seat to read.
func ParseTestimony(text string, questions int) (t Testimony, err error) {
	if err := parse(text, &t); err != nil || t.Page == "unseen" {
		return t, err
	}
	err = cmp.Or(oneOf("page", t.Page, "working", "blank", "error", "unstyled", "unseen"), oneOf("intent", t.Intent, "met", "unmet", "unclear"))
	for _, d := range t.Defects {
		err = cmp.Or(err, oneOf("severity", d.Severity, "minor", "major"))
	}
	t.Answers = slices.DeleteFunc(append([]Reply{}, t.Answers...), func(r Reply) bool { return r.Question < 1 || r.Question > questions })
	for _, r := range t.Answers {
		err = cmp.Or(err, oneOf("answer", r.Answer, "yes", "no", "unclear"))
	}
	for n := 1; n <= questions && err == nil; n++ {
		if !slices.ContainsFunc(t.Answers, func(r Reply) bool { return r.Question == n }) {
			err = fmt.Errorf(`"answers" misses question %d`, n)
		}
	}
	switch {
	case err != nil:
	case t.Defects == nil || t.Steering == nil || strings.TrimSpace(t.Description) == "":
		err = errors.New(`the answer lacks "description", "defects" or "steering"`)
	case confidence(t.Confidence) != nil:
		err = fmt.Errorf("the answer has %w", confidence(t.Confidence))
	}
	return t, err
}

func oneOf(field, value string, valid ...string) error {
	if slices.Contains(valid, value) {
		return nil
	}
	return fmt.Errorf("%q is not one of %s", field, strings.Join(valid, ", "))
}
