package lenses

import (
	"errors"
	"strings"
)

// Testing is what one call to a QA tester holds.
type Testing struct {
	Dir      string // of the project, within the tester's
	Notes    string
	Cases    []TestCase
	Language string
}

// TestCase is a case as a tester is told of it.
type TestCase struct {
	ID                   int
	Title, Text, Context string
}

// Prompt assembles the call.
func (t Testing) Prompt() Prompt {
	var text strings.Builder
	execute(&text, "qa.md", t)
	return Prompt{System: embedded("qa-system.md"), Text: text.String(), Schema: schema("qa.schema.json")}
}

// Account is what a tester says of one case. It holds no verdict.
type Account struct {
	ID      int     `json:"id"`
	Checks  []Check `json:"checks"`
	Blocked string  `json:"blocked"`
}

// Check is one expectation, and what a command showed of it.
type Check struct {
	Expected string `json:"expected"`
	Command  string `json:"command"`
	Observed string `json:"observed"`
	Met      *bool  `json:"met"`
}

// ParseAccounts reads a tester's answer.
func ParseAccounts(text string) ([]Account, error) {
	var answer struct {
		Cases []Account `json:"cases"`
	}
	if err := parse(text, &answer); err != nil {
		return nil, err
	}
	if answer.Cases == nil {
		return nil, errors.New(`the answer has no "cases" list`)
	}
	return answer.Cases, nil
}
