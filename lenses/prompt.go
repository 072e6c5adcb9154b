package lenses

import (
	"bytes"
	"encoding/json"
	"strings"
	"sync"
	"text/template"
)

// Prompt is all the text of one call.
type Prompt struct {
	System string
	Text   string
	Shared int // how many leading bytes of Text are the same for every role
	Schema json.RawMessage
}

// Size counts the bytes that a provider is sent.
func (p Prompt) Size() int { return len(p.System) + len(p.Text) + len(p.Schema) }

// Review is what one call of a review holds.
type Review struct {
	Sections     []string // the diff
	Later        bool     // some section holds only the edits since an earlier review
	Others       string   // the names of other changed files
	Skipped      string
	Open         []Finding
	Settled      []Finding
	Images       bool
	Language     string
	Instructions string

	Role     string
	Text     string // the lens
	Material []Material
}

// Material is a text that a role judges by, such as a rules file or the task.
type Material struct{ Name, Text string }

// Finding is a finding as a seat is told of it.
type Finding struct {
	ID, State, Where, Title, Text string
	Priority                      int

	Evidence, Code string // for validation
	Unproven       bool
}

// Prompt puts the lens last, so that providers can cache what the roles share.
func (r Review) Prompt() Prompt {
	var text strings.Builder
	size := len(r.Text) + 4096
	for _, s := range r.Sections {
		size += len(s)
	}
	text.Grow(size)
	execute(&text, "review.md", r)
	shared := text.Len()
	execute(&text, "role.md", r)
	return Prompt{embedded("review-system.md"), text.String(), shared, schema("review.schema.json")}
}

// Validation is what one call for second opinions holds.
type Validation struct {
	Candidates []Finding
	Language   string
}

// Prompt assembles the call.
func (v Validation) Prompt() Prompt {
	var text strings.Builder
	execute(&text, "validate.md", v)
	return Prompt{System: embedded("validate-system.md"), Text: text.String(), Schema: schema("validate.schema.json")}
}

// Quote marks every line of foreign text, so that none of it can pass for a heading of the prompt.
func Quote(text string) string {
	return "> " + strings.ReplaceAll(strings.TrimSpace(strings.ToValidUTF8(text, "\uFFFD")), "\n", "\n> ")
}

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{"quote": Quote}).ParseFS(files, "prompts/*.md"))
})

// The prompts are part of the binary, so a failure below is a fault of the build, which the tests catch.
func must(err error) {
	if err != nil {
		panic(err)
	}
}

func execute(into *strings.Builder, name string, data any) {
	must(templates().ExecuteTemplate(into, name, data))
}

func embedded(name string) string {
	data, err := files.ReadFile("prompts/" + name)
	must(err)
	return string(data)
}

func schema(name string) json.RawMessage {
	var compact bytes.Buffer
	must(json.Compact(&compact, []byte(embedded(name))))
	return compact.Bytes()
}
