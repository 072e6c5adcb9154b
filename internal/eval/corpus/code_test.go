package corpus

import (
	"fmt"
	"testing"

	"gitreview/internal/git"
)

func TestOnlyCodeIsCarriedOver(t *testing.T) {
	for _, c := range []struct{ file, head, fixed, base, places string }{
		{"a.go", "a()\n// old\nb()\n", "a()\n/* why\n\n*/\nc(\"//x\") // why\n", "a()\n// old\nc(\"//x\")\n", "[{a.go 3 3}]"},
		{"a.go", "a()\r\nb()\r\n", "a()\r\nguard() // why\r\nb()\r\n", "a()\r\nguard()\r\nb()\r\n", "[{a.go 1 2}]"},
		{"a.go", "a() // old\n", "// why\na() // new\n", "a() // old\n", "[]"},
		{"a.py", "def f():\n    a()\n", "def f():\n    \"\"\"Why.\n\n    \"\"\"\n    b()  # why\n", "def f():\n    b()\n", "[{a.py 2 2}]"},
		{"a.py", "import a\nf('no such file')\n", "import b\nf('no such folder')\n", "import b\nf('no such folder')\n", "[]"},
		{"a.rs", "a();\n#[cfg(test)]\nmod t {\n}\n", "b();\n#[cfg(test)]\nmod t {\nwhy();\n}\n", "b();\n#[cfg(test)]\nmod t {\n}\n", "[{a.rs 1 1}]"},
		{"a.js", "a()\n", "b()\na()\n", "b()\na()\n", "[{a.js 1 1}]"},
	} {
		if r := rewriteAs(c.file, c.head, c.fixed); r.base != c.base || fmt.Sprint(r.places) != c.places {
			t.Errorf("%q fixed as %q: got %q at %v, want %q at %s", c.head, c.fixed, r.base, r.places, c.base, c.places)
		}
	}
}

func TestWhichCommitsFixBugs(t *testing.T) {
	for subject, want := range map[string]bool{
		"fix(router): keep the trailing slash": true, "proxy: Avoid a panic on an empty host": true, "Fixed off-by-one in paging": true,
		"Avoid an empty host (fix #12)": true, "Support an empty host (fixes #12)": false,
		"Fix typo": false, "fix(deps): update x": false, "fix(ci): pin the runner": false, "docs: fix the link": false, "chore: fix names": false,
		"Fix lint warnings": false, "refactor: fix the layering": false, "Add a prefix option": false, `Revert "Fix paging"`: false,
	} {
		if got := fixesBug(git.Commit{Message: subject}); got != want {
			t.Errorf("%q: got %v", subject, got)
		}
	}
}
