package lenses

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gitreview/internal/render"
)

// Answer is a seat's review of one call.
type Answer struct {
	Receipt  []string  `json:"files_reviewed"`
	Summary  string    `json:"summary"`
	Findings []Claimed `json:"findings"`
	Earlier  []Earlier `json:"earlier"`
}

// Claimed is a finding in a seat's own words, not yet checked against the code.
type Claimed struct {
	Title      string   `json:"title"`
	Body       string   `json:"body"`
	Fix        string   `json:"fix"`
	Priority   *int     `json:"priority"`
	Confidence *float64 `json:"confidence"`
	File       string   `json:"file"`
	LineStart  int      `json:"line_start"`
	LineEnd    int      `json:"line_end"`
	Evidence   string   `json:"evidence"`
	Introduced *bool    `json:"introduced"` // the change is what breaks it
}

func (c Claimed) check() error {
	switch {
	case strings.TrimSpace(c.Title) == "":
		return errors.New("no title")
	case c.Priority == nil || *c.Priority < 0 || *c.Priority > 3:
		return errors.New("no priority from 0 to 3")
	}
	return confidence(c.Confidence)
}

// Earlier is a seat's word on an open finding.
type Earlier struct {
	ID     string `json:"id"`
	Status string `json:"status"`
	Reason string `json:"reason"`
}

// On returns what the answer says of one finding. If it says both, "open" stands.
func (a Answer) On(id string) (said Earlier) {
	for _, e := range a.Earlier {
		if e.ID == id && said.Status != "open" {
			said = e
		}
	}
	return said
}

// ParseAnswer accepts a review only if it is whole and its receipt has every file. The error is for the seat to read.
func ParseAnswer(text string, files []string) (a Answer, err error) {
	if err := parse(text, &a); err != nil {
		return a, err
	}
	if a.Findings == nil {
		return a, errors.New(`the answer has no "findings" list`)
	}
	listed := map[string]bool{}
	for _, name := range a.Receipt {
		listed[name], listed[strings.TrimPrefix(name, "./")] = true, true
	}
	if missed := slices.DeleteFunc(slices.Clone(files), func(name string) bool { return listed[name] }); len(missed) > 0 {
		return a, fmt.Errorf(`"files_reviewed" misses %s`, render.Some(missed, 20))
	}
	for i, f := range a.Findings {
		if err := f.check(); err != nil {
			return a, fmt.Errorf("finding %d has %w", i+1, err)
		}
	}
	for _, e := range a.Earlier {
		if e.Status != "fixed" && e.Status != "open" {
			return a, fmt.Errorf(`the status of %q is neither "fixed" nor "open"`, render.Clip(e.ID, 20))
		}
	}
	return a, nil
}

// Result is a second opinion on one finding.
type Result struct {
	ID         string   `json:"id"`
	Valid      *bool    `json:"valid"`
	Confidence *float64 `json:"confidence"`
	Reason     string   `json:"reason"`
}

// ParseResults accepts second opinions only if each is whole. A finding with none simply stands.
func ParseResults(text string) ([]Result, error) {
	var answer struct {
		Results []Result `json:"results"`
	}
	if err := parse(text, &answer); err != nil {
		return nil, err
	}
	if answer.Results == nil {
		return nil, errors.New(`the answer has no "results" list`)
	}
	for i, r := range answer.Results {
		if r.Valid == nil {
			return nil, fmt.Errorf(`result %d has no "valid"`, i+1)
		}
		if err := confidence(r.Confidence); err != nil {
			return nil, fmt.Errorf("result %d has %w", i+1, err)
		}
	}
	return answer.Results, nil
}

func confidence(c *float64) error {
	if c == nil || *c < 0 || *c > 1 {
		return errors.New("no confidence from 0 to 1")
	}
	return nil
}

func parse(text string, into any) error {
	err := json.Unmarshal([]byte(text), into)
	if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && e.Field != "" {
		return fmt.Errorf("the answer's %q has the wrong type (%s)", e.Field, e.Value)
	}
	if err != nil {
		return errors.New("the answer is not one JSON object")
	}
	return Unambiguous(text)
}
