package panel

import (
	"io/fs"
	"path"
	"strings"
	"testing"

	"gitreview/backends"
	"gitreview/internal/board"
)

func TestSchemasAreStrict(t *testing.T) {
	names, _ := fs.Glob(files, "prompts/*.schema.json")
	if len(names) == 0 {
		t.Fatal("no schemas")
	}
	for _, name := range names {
		if !backends.IsStrict(schemaOf(strings.TrimSuffix(path.Base(name), ".schema.json"))) {
			t.Errorf("%s is not strict", name)
		}
	}
}

func TestAccept(t *testing.T) {
	const cite = `{"reason":"","verdict":"stands","citations":[{"file":"","quote":"","line_end":1e30,"line_start":`
	for answer, want := range map[string]string{
		`{"reason":"","citations":[],"verdict":"refuted","Verdict":"stands","model":"other"}`: `{"citations":[],"reason":"","verdict":"refuted"}`,
		cite + `2.0,"verified":true}]}`:                   `"line_end":2147483647,"line_start":2,"quote":""}`,
		cite + `2.5}]}`:                                   "answer.citations[0].line_start is missing, or is not of type integer",
		`{"reason":"","citations":[]}`:                    "answer.verdict is missing",
		`{"reason":"","citations":null}`:                  "answer.citations is missing",
		`{"reason":"","citations":[],"verdict":"Stands"}`: "not one of stands, refuted, unclear",
		`[]`:                  "not of type object",
		`NO REFUTATION FOUND`: "not one JSON object",
	} {
		got, err := accept(schemaOf("refute"), answer)
		if err != nil {
			got = []byte(err.Error())
		}
		if !strings.Contains(string(got), want) {
			t.Errorf("%s gave %s, want %s", answer, got, want)
		}
	}
}

func TestImagesGoOnlyWhereTheyCanBeSeen(t *testing.T) {
	r := &run{images: []string{"shot.png"}, result: &Result{}}
	r.Ground.Images = r.images
	seeing := r.request(question("a"), &board.Model{Name: "a", Route: backends.Route{Vision: true}})
	if len(seeing.Images) != 1 || len(r.notices) != 0 {
		t.Errorf("images %v, notices %v", seeing.Images, r.notices)
	}
	blind := r.request(question("b"), &board.Model{Name: "b"})
	if len(blind.Images) != 0 || !strings.Contains(blind.Prompt, "cannot be shown to you") || len(r.notices) != 1 {
		t.Errorf("images %v, notices %v, prompt %s", blind.Images, r.notices, blind.Prompt)
	}
}
