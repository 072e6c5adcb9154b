package panel

import (
	"encoding/json"
	"io/fs"
	"testing"
)

func FuzzAccept(f *testing.F) {
	f.Add(`{"verdict":"approved","answer":"a","summary":"s","issues":[{"n":1e99}],"plan":"p"}`)
	schemas, _ := fs.Glob(files, "prompts/*.schema.json")
	if len(schemas) == 0 {
		f.Fatal("no schemas")
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range schemas {
			schema, _ := files.ReadFile(name)
			kept, err := accept(schema, text)
			if _, again := accept(schema, string(kept)); err == nil && (again != nil || !json.Valid(kept)) {
				t.Errorf("%s: kept %s: %v", name, kept, again)
			}
		}
	})
}
