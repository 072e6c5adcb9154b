package mcp

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"os"
	"reflect"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"gitreview/internal/board"
	"gitreview/internal/fault"
	"gitreview/internal/jobs"
	"gitreview/internal/progress"
	"gitreview/internal/subject"
)

// tools lists every tool. Each has its description in text/.
func tools() []tool {
	return []tool{
		define("review", spends, reviewChange),
		define("status", reads, status),
		define("findings", reads, findings),
		define("check", reads, check),
		define("checkpoint", spends, makeCheckpoint),
		define("dismiss", records, dismiss),
		define("ask", spends, ask),
		define("quorum", spends, quorum),
		define("visual", spends, judgeImage),
		define("job", records, followJob),
		define("begin_review", records, beginReview),
		define("report_finding", records, reportFinding),
		define("submit_review", records, submitReview),
	}
}

// effect is the most that a tool does.
type effect int

const (
	reads   effect = iota
	records        // it may write the notes
	spends         // it may also ask models
)

type tool struct {
	name   string
	effect effect
	input  reflect.Type
	run    func(*call, json.RawMessage) *Result
}

func define[In any](name string, e effect, run func(*call, In) *Result) tool {
	return tool{name, e, reflect.TypeFor[In](), func(c *call, arguments json.RawMessage) *Result {
		var in In
		decoder := json.NewDecoder(bytes.NewReader(arguments))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&in); err != nil && len(arguments) > 0 {
			return failure(fault.Usage.Errorf("the arguments of %s are wrong: %w; see its input schema", name, err))
		}
		if w, ok := any(in).(interface{ waiting() *float64 }); ok && w.waiting() != nil {
			return c.startJob(name, arguments, *w.waiting())
		}
		return run(c, in)
	}}
}

func (t tool) describe() (*sdk.Tool, error) {
	input, err := jsonschema.ForType(t.input, &jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[scopeKind]():  oneOf(subject.Staged, subject.WorkTree, subject.Branch, subject.Rev),
		reflect.TypeFor[fixedOrNot](): oneOf("fixed", "open"),
	}})
	if err != nil {
		return nil, err
	}
	dropNull(input)
	outcome := oneOf(Passed, Done, NotPassed, Invalid, Undecided, Refused, Running)
	outcome.Description = `Only "passed" is a pass. "done" judges nothing. The other fields are those of the command's --json.`
	return &sdk.Tool{
		Name: t.name, Description: text(t.name), InputSchema: input,
		OutputSchema: &jsonschema.Schema{Type: "object", Required: []string{"outcome"}, Properties: map[string]*jsonschema.Schema{"outcome": outcome}},
		Annotations:  &sdk.ToolAnnotations{ReadOnlyHint: t.effect == reads, DestructiveHint: new(false), OpenWorldHint: new(t.effect == spends)},
	}, nil
}

func oneOf(values ...any) *jsonschema.Schema { return &jsonschema.Schema{Type: "string", Enum: values} }

// dropNull gives each property one type, since some clients reject a list of them.
func dropNull(s *jsonschema.Schema) {
	if i := slices.Index(s.Types, "null"); i >= 0 && len(s.Types) == 2 {
		s.Type, s.Types = s.Types[1-i], nil
	}
	for _, property := range s.Properties {
		dropNull(property)
	}
	if s.Items != nil {
		dropNull(s.Items)
	}
}

// call is one run of a tool.
type call struct {
	*Server
	ctx   context.Context
	agent string    // the client's name
	log   io.Writer // takes progress, a line at a time

	display *progress.Display
}

func (c *call) run(t tool, arguments json.RawMessage) *Result {
	ctx, cancel := context.WithTimeoutCause(c.ctx, c.Limit, fault.Undecided.Errorf("the time limit of %v ran out", c.Limit))
	defer cancel()
	c.ctx, c.display = ctx, progress.New(c.log, false)
	defer c.display.Close()
	return t.run(c, arguments)
}

func (c *call) event(e board.Event) {
	if c.display.Event(e); e.Chair > 0 {
		jobs.Begun()
	}
}

// Place says which repository and task a call is about.
type Place struct {
	Dir  string `json:"dir,omitempty" jsonschema:"A directory in the repository. Default: where the server was started."`
	Task string `json:"task,omitempty" jsonschema:"The task's code, one word such as T-12. Default: the branch's name."`
}

func (p Place) check() error {
	if info, err := os.Stat(cmp.Or(p.Dir, ".")); err != nil || !info.IsDir() {
		return fault.Usage.Errorf("%s is not a directory; give dir one inside the repository", p.Dir)
	}
	return nil
}

// in runs a tool's work in a workspace.
func (c *call) in(p Place, work func(*subject.Workspace) *Result) *Result {
	if err := p.check(); err != nil {
		return failure(err)
	}
	w, err := subject.Open(cmp.Or(p.Dir, "."), cmp.Or(p.Task, c.Task))
	if w != nil {
		defer w.Close()
	}
	if err != nil {
		return failure(err)
	}
	return work(w)
}
