package panel

import (
	"bytes"
	"embed"
	"encoding/json"
	"strings"
	"sync"
	"text/template"

	"gitreview/backends"
	"gitreview/internal/board"
	"gitreview/internal/render"
	"gitreview/lenses"
)

//go:embed prompts personas
var files embed.FS

// personas are the files under personas/, in the order in which they take seats.
var personas = [...]string{"pragmatist", "adversary", "operator", "newcomer", "strategist", "economist"}

// maxNames is how many files that are not shown a prompt names.
const maxNames = 100

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{"quote": lenses.Quote, "line": render.Line}).ParseFS(files, "prompts/*.md"))
})

// scene is what a prompt may draw on.
type scene struct {
	Setup   *setup
	So      *Result // the panel so far
	Round   int
	Persona string
	Skipped string
	Blind   bool
}

// request assembles a call. What every call of the panel shares comes first, so that providers can cache it.
func (r *run) request(c call, m *board.Model) backends.Request {
	persona, _ := files.ReadFile("personas/" + c.role + ".md") // only some roles are personas
	s := scene{&r.setup, r.result, c.round, string(persona), render.Some(r.Ground.Skipped, maxNames), r.blind(m)}
	brief := execute("brief.md", s)
	req := backends.Request{
		Purpose: c.purpose, Dir: r.snapshot, System: execute("system.md", s), Prompt: brief + execute(c.purpose+".md", s) + execute("seat.md", s),
		Shared: len(brief), Schema: schemaOf(c.purpose), Files: r.Ground.Files,
	}
	if !s.Blind {
		req.Images = r.images
	}
	return req
}

// execute fills in a prompt. Prompts are part of the binary, so a failure is a fault of the build, which the tests catch.
func execute(name string, s scene) string {
	var text strings.Builder
	if err := templates().ExecuteTemplate(&text, name, s); err != nil {
		panic(err)
	}
	return text.String()
}

// schemaOf returns the schema of a purpose, or nil if it is answered in prose.
func schemaOf(purpose string) json.RawMessage {
	data, absent := files.ReadFile("prompts/" + purpose + ".schema.json")
	if absent != nil {
		return nil
	}
	var compact bytes.Buffer
	if err := json.Compact(&compact, data); err != nil {
		panic(err)
	}
	return compact.Bytes()
}
