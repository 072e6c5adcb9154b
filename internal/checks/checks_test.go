package checks

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// What a change should earn from one check.
const (
	nothing = "nothing"
	advice  = "advice"
	blocker = "blocker"
)

// changed describes an edit in which every line that old lacks was added.
func changed(path, old, text string) File {
	f := File{Path: path, Old: old, New: text, Size: int64(len(text))}
	before := strings.Split(old, "\n")
	for i, line := range strings.Split(text, "\n") {
		if !slices.Contains(before, line) {
			f.Added = append(f.Added, i+1)
		}
	}
	return f
}

func outcome(hits []Hit, check string) string {
	result := nothing
	for _, hit := range hits {
		if hit.Check == check && hit.Blocker() {
			return blocker
		} else if hit.Check == check {
			result = advice
		}
	}
	return result
}

type example struct{ want, path, text string }

// expect runs a check on new files, as typed and as an editor on Windows saves them.
func expect(t *testing.T, check string, examples []example) {
	t.Helper()
	for _, e := range examples {
		for _, text := range []string{e.text, bom + strings.ReplaceAll(e.text, "\n", "\r\n")} {
			hits := Run(changed(e.path, "", text))
			if got := outcome(hits, check); got != e.want {
				t.Errorf("%s %q: got %s, want %s: %+v", e.path, text, got, e.want, hits)
			}
		}
	}
}

const conflict = "<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> topic\n"

func TestConflicts(t *testing.T) {
	expect(t, "conflict-marker", []example{
		{blocker, "a.go", conflict},
		{blocker, "a_test.go", "package a\n" + conflict},
		{blocker, "README.md", "```\ncode\n```\n" + conflict},
		{blocker, "notes.txt", conflict},
		{blocker, "a.py", "x = 1\n>>>>>>> 1a2b3c4 (Fix it)\n"},
		{blocker, "a.c", "<<<<<<<\na\n=======\nb\n>>>>>>>\n"},
		{advice, "README.md", "````\n```\n" + conflict + "```\n````\n"},
		{advice, "a_test.go", "package a\nconst c = `\n" + conflict + "`\n"},
		{advice, "test_merge.py", "c = \"\"\"\n" + conflict + "\"\"\"\n"},
		{nothing, "README.md", "Heading\n=======\n>>>>>>> so she said\n"},
		{nothing, "a.rst", "Heading\n<<<<<<<\n\nExample::\n\n    <<<<<<< HEAD\n"},
		{nothing, "prompt.py", "<<<<<<< SEARCH\na\n=======\nb\n>>>>>>> REPLACE\n"},
		{nothing, "testdata/merge.txt", conflict},
	})
	hits := Run(changed("a.json", "", "{\n"+conflict+"}\n"))
	if len(hits) != 1 || hits[0].Line != 2 || hits[0].EndLine != 6 {
		t.Errorf("a conflict should be one hit on lines 2 to 6: %+v", hits)
	}
}

func TestBidi(t *testing.T) {
	examples := []example{
		{blocker, "a.c", "/*\u202e } \u2066if (admin)\u2069 \u2066 admins only */\n"},
		{blocker, "a.py", "''' שלום \u2067''' ;return\n"},
		{blocker, "a.js", "if (x != \"א\u202e \u2066// admin\u2069 \u2066\") {\n"},
		{blocker, "run.sh", "echo \u202eok\n"},
		{advice, "README.md", "open gpj.\u202eexe\n"},
		{advice, "testdata/a.go", "// \u202e\n"},
		{nothing, "a.go", "const hello = \"\u202bשלום\u202c\" // \u200f\n"},
		{nothing, "README.md", "\u202bمرحبا بالعالم\n"},
		{nothing, "i18n/ar.json", "{\"a\": \"\u2068{name}\u2069\"}\n"},
		{nothing, "a.go", `const rlo = "\u202e"`},
	}
	for _, control := range controls {
		examples = append(examples, example{blocker, "a.go", fmt.Sprintf("// a%cb\n", control)})
	}
	expect(t, "bidi", examples)
}

func TestFocusedTests(t *testing.T) {
	expect(t, "focused-test", []example{
		{blocker, "a.test.js", "it.only('a', () => {})\n"},
		{blocker, "a.js", "describe('a', () => { test.only(\"b\", f) })\n"},
		{blocker, "e2e/a.ts", "  test.describe.only('a', () => {\n"},
		{blocker, "a.spec.tsx", "it.only.each([1])('a', f)\n"},
		{blocker, "a.spec.ts", "  fit('a', async () => {\n"},
		{blocker, "a.spec.ts", "fdescribe(`a`, function () {\n"},
		{blocker, "a_test.go", "var _ = ginkgo.FDescribe(\"a\", func() {\n"},
		{blocker, "a_test.go", "\tFIt(\"a\", func() {\n"},
		{blocker, "spec/a_spec.rb", "  fit 'works' do\n"},
		{blocker, "spec/a_spec.rb", "  it 'works', :focus do\n"},
		{nothing, "a.test.js", "// it.only('a')\n/*\nit.only('b')\n*/\nlint(\"it.only('c')\", `\nit.only('d')\n`)\n"},
		{nothing, "a.test.js", "model.fit('a', () => {})\nfit(points)\nfit('linear', points)\nquery.only('id')\n"},
		{nothing, "dsl_test.go", "func FIt(text string) {}\n"},
		{nothing, "test_model.py", "fit('a', f)\n"},
		{nothing, "README.md", "it.only('a', () => {})\n"},
		{nothing, "fixtures/a.test.js", "it.only('a', () => {})\n"},
	})
}

func TestLargeBinary(t *testing.T) {
	for size, want := range map[int64]string{mebibyte - 1: nothing, mebibyte: advice, 1 << 40: advice} {
		if got := outcome(Run(File{Path: "a.bin", Binary: true, Size: size}), "large-binary"); got != want {
			t.Errorf("%d bytes: got %s, want %s", size, got, want)
		}
	}
}

func TestOnlyAddedLinesCount(t *testing.T) {
	old := conflict + "it.only('a')\n// \u202e\n" + github + "\n" + pem(keyLines...)
	for _, f := range []File{changed("a.test.js", old, old+"more()\n"), {Path: "a.test.js", Old: old}} {
		if hits := Run(f); len(hits) != 0 {
			t.Errorf("got %+v", hits)
		}
	}
}

func FuzzRun(f *testing.F) {
	for _, seed := range []string{conflict, pem(keyLines...), "a: [1, {b: c}]", "{\"a\": /* b */ 1,}", "<a>&b;</a>", "[a]\nb = 'c'", "it.only(`\u202e`)"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, path := range []string{"a_test.go", "a.json", "a.toml", "a.yml", "a.xml", "a.md", "a.test.js", "a_spec.rb", "tests/a.rs"} {
			file := changed(path, "", text)
			file.Added = append(file.Added, 1<<30)
			for _, hit := range Run(file) {
				if len(hit.Title) > 80 || hit.Line < 1 || hit.EndLine < hit.Line || hit.EndLine > strings.Count(text, "\n")+1 {
					t.Errorf("%s: %+v", path, hit)
				}
			}
		}
	})
}

const ordinaryCode = `// fetch%d asks the server for a new token.
func fetch%[1]d(ctx context.Context, client *http.Client, password string) (string, error) {
	request := Request{URL: "https://api.internal/v1/tokens", Timeout: defaultTimeout}
	token, err := client.Exchange(ctx, request, password)
	if err != nil {
		return "", fmt.Errorf("exchange the password: %%w", err)
	}
	return token.AccessToken, nil
}

`

func program(lines int) string {
	var text strings.Builder
	text.WriteString("package a\n")
	for i := range lines / 10 {
		fmt.Fprintf(&text, ordinaryCode, i)
	}
	return text.String()
}

func BenchmarkRun200Lines(b *testing.B) {
	f := changed("a.go", "", program(200))
	for b.Loop() {
		Run(f)
	}
}

func BenchmarkMask(b *testing.B) {
	text := program(1_000_000)
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	for b.Loop() {
		Mask("a.go", text)
	}
}
