package highlight

import (
	"path"
	"slices"
	"strings"
)

type language struct {
	spans    []span // the first that fits wins
	keywords string // each between spaces
	anyCase  bool
}

func (l language) isKeyword(word string) bool {
	if l.anyCase {
		word = strings.ToLower(word)
	}
	return len(word) <= 12 && strings.Contains(l.keywords, " "+word+" ")
}

const (
	literals = " true false null nil None True False undefined "
	general  = literals + "abstract and as assert async await break case catch chan class const continue def default defer del do done elif else elsif " +
		"end enum esac except export extends extern fi final finally fn for from fun func function go goto if impl implements import in " +
		"instanceof interface is lambda let local loop map match mut namespace new not or override package pass private protected pub public " +
		"raise range rescue return select self static struct super switch then this throw throws trait try type typedef typeof unless " +
		"unsafe use using val var void when where while with yield "
	sql = literals + "add alter and as begin by check column commit constraint create default delete drop exists foreign from group having if in index " +
		"inner insert into is join key left limit not on or order primary references returning select set table union unique update values where with "
)

func languageOf(file string) (l language, known bool) {
	comment := func(open, close string) span { return span{open, close, Comment, true, true} }
	long := func(quote string, raw bool) span { return span{quote, quote, String, true, raw} }
	double, single := span{open: `"`, close: `"`, kind: String}, span{open: "'", close: "'", kind: String}
	slashes, hash, block := comment("//", "\n"), comment("#", "\n"), comment("/*", "*/")

	name := strings.ToLower(path.Base(file))
	is := func(names string) bool {
		return slices.ContainsFunc(strings.Fields(names), func(n string) bool { return n == name || n == path.Ext(name) })
	}
	switch {
	case is(".go"):
		return language{spans: []span{slashes, block, double, single, long("`", true)}, keywords: general}, true
	case is(".js .mjs .cjs .jsx .ts .tsx .vue .svelte"):
		return language{spans: []span{slashes, block, double, single, long("`", false)}, keywords: general}, true
	case is(".c .h .cc .cpp .hpp .cs .java .kt .kts .scala .swift .groovy .gradle .dart .php .proto .zig"):
		return language{spans: []span{slashes, block, long(`"""`, false), double, single}, keywords: general}, true
	case is(".rs"): // an apostrophe is mostly a lifetime
		return language{spans: []span{slashes, block, double}, keywords: general}, true
	case is(".py .pyi .bzl .ex .exs"):
		return language{spans: []span{hash, long(`"""`, false), long("'''", false), double, single}, keywords: general}, true
	case is(".sh .bash .zsh .rb .pl .r .ps1 .mk .nix makefile dockerfile"):
		return language{spans: []span{hash, double, single}, keywords: general}, true
	case is(".yml .yaml .toml .ini .cfg .conf .env .tf"):
		return language{spans: []span{hash, double, single}, keywords: literals}, true
	case is(".json .jsonc .css .scss .less"):
		return language{spans: []span{block, double, single}, keywords: literals}, true
	case is(".sql"):
		return language{spans: []span{comment("--", "\n"), block, double, single}, keywords: sql, anyCase: true}, true
	case is(".lua"):
		return language{spans: []span{comment("--[[", "]]"), comment("--", "\n"), double, single}, keywords: general}, true
	case is(".html .htm .xml .svg"):
		return language{spans: []span{comment("<!--", "-->"), double}}, true
	}
	return l, false
}
