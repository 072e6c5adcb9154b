package mcp

import (
	"encoding/json"
	"io"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"gitreview/internal/checks"
	"gitreview/internal/fault"
	"gitreview/internal/render"
)

// The outcomes of a call. Every one but the first two is also flagged as an error.
const (
	Passed    = "passed"
	Done      = "done" // nothing was judged
	NotPassed = "not_passed"
	Invalid   = "invalid"
	Undecided = "undecided"
	Refused   = "refused"
	Running   = "running"
)

// Result is a call's outcome, in words and as data.
type Result struct {
	V       int                        `json:"v"`
	Outcome string                     `json:"outcome"`
	Text    string                     `json:"text"`
	Data    map[string]json.RawMessage `json:"data"` // the fields of the command's --json
}

// ending is an outcome, with the exit code that it stands for and the words that lead its text.
type ending struct {
	outcome  string
	kind     fault.Kind
	headline string
}

func endings() []ending {
	return []ending{
		{NotPassed, fault.NotPassed, "NOT PASSED."},
		{Invalid, fault.Usage, "NOT DONE."},
		{Undecided, fault.Undecided, "UNDECIDED. This is not a pass."},
		{Refused, fault.Refused, "REFUSED, to protect the user's work."},
		{Running, fault.Undecided, "STILL RUNNING. This is not a pass."},
	}
}

// newResult words a value. Its outcome is the one given, unless there is an error.
func newResult(outcome string, value any, view func(*render.Page), err error) *Result {
	r := &Result{V: 1, Outcome: outcome, Data: map[string]json.RawMessage{}}
	encoded, failed := json.Marshal(value)
	if failed == nil {
		failed = json.Unmarshal(encoded, &r.Data)
	}
	if failed != nil {
		return failure(failed)
	}
	page := render.NewPage(io.Discard)
	for _, e := range endings() {
		if err == nil && e.outcome == outcome || err != nil && e.kind == fault.KindOf(err) {
			r.Outcome = e.outcome
			page.Line("%s", e.headline)
			break
		}
	}
	if err != nil && err.Error() != "" {
		reason := render.Line(checks.Mask("", err.Error()))
		page.Line("%s", reason)
		r.set("error", reason)
	}
	page.Gap()
	view(page)
	r.Text = page.String()
	r.set("v", 1)
	r.set("outcome", r.Outcome)
	return r
}

func (r *Result) set(key string, value any) { r.Data[key], _ = json.Marshal(value) }

func failure(err error) *Result { return newResult("", struct{}{}, func(*render.Page) {}, err) }

// shown is the result of a use case that judges nothing.
func shown[T any](view func(*render.Page, T)) func(T, error) *Result {
	return func(value T, err error) *Result {
		if err != nil {
			return failure(err)
		}
		return newResult(Done, value, func(p *render.Page) { view(p, value) }, nil)
	}
}

// Err returns the outcome as an error with no text, or nil if it is Passed or Done.
func (r *Result) Err() error {
	if r.Outcome == Passed || r.Outcome == Done {
		return nil
	}
	for _, e := range endings() {
		if e.outcome == r.Outcome {
			return e.kind.Silent()
		}
	}
	return fault.Undecided.Silent()
}

func (r *Result) protocol() *sdk.CallToolResult {
	return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: r.Text}}, StructuredContent: r.Data, IsError: r.Err() != nil}
}
