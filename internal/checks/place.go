package checks

import (
	"path"
	"slices"
	"strings"
)

// place is what a path says about its file. Every part is in lower case.
type place struct {
	base, ext string
	folders   []string // the words of the folders' names: "a/__test-data__" has a, test and data
	words     []string // the words of the file's name, without its extension
}

func locate(file string) place {
	dir, base := path.Split(strings.Replace(file, "com/example/", "", 1)) // a Java package, not a folder of examples
	ext := path.Ext(base)
	return place{
		base: strings.ToLower(base), ext: strings.ToLower(ext),
		folders: words(dir), words: words(strings.TrimSuffix(base, ext)),
	}
}

// IsSample reports whether a path is of a test, a fixture, an example or prose.
func IsSample(path string) bool { p := locate(path); return p.isSample() || p.isProse() }

// IsProgram reports whether a path is of source code, and no sample.
func IsProgram(path string) bool { return locate(path).isCode() && !IsSample(path) }

// named reports whether a word of the path is among the listed ones.
func (p place) named(list string) bool {
	in := func(word string) bool { return listed(list, word) }
	return slices.ContainsFunc(p.folders, in) || slices.ContainsFunc(p.words, in)
}

// isFixture reports whether the file is input or expected output of tests, which may be broken on purpose.
func (p place) isFixture() bool {
	inFolder := func(word string) bool {
		return listed("testdata testcases testfiles testresources fixture fixtures snapshots golden goldens corpus baselines", word)
	}
	return slices.ContainsFunc(p.folders, inFolder) ||
		listed(".snap .golden .txtar .patch .diff .rej", p.ext) ||
		p.isTest() && p.named("data cases resources files input inputs samples assets invalid malformed broken bad corrupt") && !p.isCode()
}

func (p place) isTest() bool {
	return p.named("test tests testing testsuite testutil testutils spec specs e2e cy cypress mock mocks conftest")
}

// isSample reports whether made-up values are at home in the file.
func (p place) isSample() bool {
	return p.isTest() || p.isFixture() || p.isProse() && p.ext != ".txt" ||
		p.named("example examples sample samples demo docs doc") || listed(".example .sample", p.ext)
}

func (p place) isProse() bool {
	return listed(".md .markdown .mdx .mdc .rst .adoc .asciidoc .txt .org .tex .pod .rdoc", p.ext)
}

func (p place) isScript() bool {
	return listed(".js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte .coffee", p.ext)
}

// isCode reports whether the file is in a programming language whose strings need quotes.
func (p place) isCode() bool {
	return p.isScript() ||
		listed(".go .py .pyi .rb .rs .java .kt .kts .scala .c .h .cc .cpp .hpp .cs .swift .m .php .dart .lua .ex .exs .zig .hs", p.ext)
}
