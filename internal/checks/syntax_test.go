package checks

import (
	"strings"
	"testing"
)

func TestSyntaxOfNewFiles(t *testing.T) {
	expect(t, "syntax", []example{
		{blocker, "a.go", "package a\nfunc f() {\n"},
		{blocker, "a_test.go", "package a\nvar x = [][]int{{-1}}\nvar t = \"{{.Name}}\"\nfunc (\n"},
		{blocker, "a.json", "{\"a\": 1,}\n"},
		{blocker, "A.JSON", "{\"a\": \"{{b}}\"\n"},
		{blocker, "package.json", "{\n// no\n}\n"},
		{blocker, "tsconfig.json", "{\n// fine\n\"a\": }\n"},
		{blocker, "a.toml", "a = \n"},
		{blocker, "a.yml", "a: 1\n---\nb: [\n"},
		{blocker, "ci.yml", "a: ${{ b }}\nname: '{{ c }}'\n  d: e: f\n"},
		{blocker, "pom.xml", "<a>${b}<c></a>\n"},
		{blocker, "a.svg", "<svg>\n"},
		{advice, "tests/a.json", "{\n"},
		{nothing, "a.go", "package a\n"},
		{nothing, "a.json", "{\"a\": \"//\"}\n"},
		{nothing, "a.json", "{\"a\": 1}\n{\"a\": 2}\n"},
		{nothing, "a.json", "{\n/* b */ \"a\": [1,], // c\n}\n"},
		{nothing, ".vscode/settings.json", "{\"a\": 1,}\n"},
		{nothing, "a.json", "{\"a\": {{ b }}}\n"},
		{nothing, "a.json", "{\"a\": ${B}}\n"},
		{nothing, "a.json", "../common/a.json"},
		{nothing, "a.json", "version https://git-lfs.github.com/spec/v1\nsize 1\n"},
		{nothing, "a.json", "\n"},
		{nothing, "a.toml", "[a]\nb = 1\n"},
		{nothing, "a.toml", "a = " + strings.Repeat("[", 1<<20)},
		{nothing, "a.yaml", "a: !Ref b\n---\nc: &d 1\ne: *d\n"},
		{nothing, "a.yaml", "%YAML 1.2\n---\na: 1\n"},
		{nothing, "chart/a.yaml", "{{- if .Values.a }}\na: 1\n{{- end }}\n"},
		{nothing, "templates/a.yaml", "a: \"{{ include \"b\" . }}\"\n"},
		{nothing, "database.yml", "<% if a %>\nb: 1\n<% end %>\n"},
		{nothing, "a.go", "package {{.Name}}\n"},
		{nothing, "a.xml", "<?xml version=\"1.0\" encoding=\"ISO-8859-1\"?>\n<a>caf\xe9</a>\n"},
		{nothing, "a.xml", "<!DOCTYPE a [<!ENTITY b \"c\">]>\n<a>&b;</a>\n"},
		{nothing, "testdata/a.go", "package\n"},
		{nothing, "src/__fixtures__/a.json", "{\n"},
		{nothing, "tests/invalid/a.toml", "=\n"},
	})
}

func TestSyntaxOfEdits(t *testing.T) {
	for _, e := range []struct {
		path, old, text string
		line            int // 0 for no hit
	}{
		{"a.json", "{\n\"a\": 1\n}\n", "{\n\"a\": 1\n\"b\": 2\n}\n", 3},
		{"tests/a.json", "[\n1\n]\n", "[\n1\n", 2},
		{"a.go", "package a\n", "package a\n//line b.y:90\nvar = 1\n", 3},
		{"a.toml", "a = 1\n", "a = 1\na = 2\n", 2},
		{"a.yml", "a: 1\n", "a: 1\nb: c: d\n", 2},
		{"a.xml", "<a/>\n", "<a>\n</b>\n", 2},
		{"a.json", "{\n", "{\n\"a\"\n", 0},
	} {
		line := 0
		for _, hit := range Run(changed(e.path, e.old, e.text)) {
			if hit.Blocker() {
				line = hit.Line
			}
		}
		if line != e.line {
			t.Errorf("%s %q: blocker on line %d, want %d", e.path, e.text, line, e.line)
		}
	}
}
