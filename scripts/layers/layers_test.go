// Package layers_test holds the order in which packages may import each other, and checks it for every platform and tag.
package layers_test

import (
	"go/ast"
	"slices"
	"strings"
	"testing"
)

// layers lists every package. One may import those of its own layer and of later ones. A name that ends in /...
// stands for a folder and all under it, unless one of those is named itself.
var layers = []struct{ name, packages string }{
	{tools, `scripts/... backends/agent/agenttest backends/backendtest internal/doctest internal/forge/forgetest internal/gittest internal/modelmock internal/scripted
		internal/qa/qatest internal/web/browsertest`},
	{"the program", `cmd/git-review`},
	{"the command line", `internal/cli`},
	{"other front ends", `internal/mcp internal/web/... internal/completion`},
	{"publishing, which posts a rendered review", `internal/pull`},
	{"views", `internal/format internal/progress internal/view`},
	{"use cases", `internal/checkpoint internal/commitgate internal/doctor internal/eval/... internal/ledger internal/loop internal/overview
		internal/panel internal/pushgate internal/qa/... internal/review internal/share internal/ship internal/skill internal/spec/... internal/stat internal/visual/... internal/workflow`},
	{"what use cases stand on", `internal/board internal/browser internal/calllog internal/forge internal/jobs internal/live internal/picture internal/service internal/snapshot
		internal/subject internal/workcopy`},
	{"hooks", `hooks`},
	{"storage", `notes internal/sign`},
	{"models", `backends/... internal/auth`},
	{"prompts", `lenses`},
	{"the decision", `gate`},
	{"git", `internal/git`},
	{"processes", `internal/proc`},
	{"shared types", `internal/change internal/checks internal/config internal/fault internal/fspath internal/highlight internal/merge internal/render internal/spool`},
}

// tools are no part of the program. They may use it, and git, as a person would.
const tools = "tools and test support"

// layerOf returns a package's place in layers, or -1.
func layerOf(dir string) int {
	find := func(name string) int {
		return slices.IndexFunc(layers, func(l struct{ name, packages string }) bool { return slices.Contains(strings.Fields(l.packages), name) })
	}
	if i := find(dir); i >= 0 {
		return i
	}
	for ; dir != ""; dir = dir[:max(strings.LastIndex(dir, "/"), 0)] {
		if i := find(dir + "/..."); i >= 0 {
			return i
		}
	}
	return -1
}

func isTool(dir string) bool { return layerOf(dir) >= 0 && layers[layerOf(dir)].name == tools }

func TestImportsPointDown(t *testing.T) {
	files := sources(t)
	for _, f := range files {
		from := layerOf(f.dir)
		if from < 0 {
			t.Errorf("%s has no layer; give %s one in scripts/layers/layers_test.go", f.name, f.dir)
			continue
		}
		for _, path := range f.imports {
			if dir, ours := strings.CutPrefix(path, module); ours && layerOf(dir) >= 0 && layerOf(dir) < from {
				t.Errorf("%s (%s) imports %s (%s), which is above it", f.name, layers[from].name, dir, layers[layerOf(dir)].name)
			}
		}
	}
	for _, l := range layers {
		for name := range strings.FieldsSeq(l.packages) {
			dir, tree := strings.CutSuffix(name, "/...")
			if !slices.ContainsFunc(files, func(f source) bool { return f.dir == dir || tree && strings.HasPrefix(f.dir, dir+"/") }) {
				t.Errorf("there is no package %s; take it out of its layer", name)
			}
		}
	}
}

// TestGateIsPure allows the gate, and those of our packages that it leads to, only imports that compute.
func TestGateIsPure(t *testing.T) {
	pure := strings.Fields(`bytes cmp crypto/sha256 encoding/hex encoding/json encoding/xml errors fmt go/parser go/scanner go/token io iter maps math
		net/url path regexp slices sort strconv strings sync time unicode unicode/utf8
		github.com/BurntSushi/toml github.com/go-git/go-git/v5/plumbing/format/gitignore github.com/sergi/go-diff/diffmatchpatch go.yaml.in/yaml/v4`)
	impure := strings.Fields(`time.Now time.Since time.Until time.Sleep time.After time.AfterFunc time.Tick time.NewTimer time.NewTicker fmt.Print fmt.Printf fmt.Println
		toml.DecodeFile parser.ParseDir gitignore.ReadPatterns gitignore.LoadGlobalPatterns gitignore.LoadSystemPatterns`)
	files := sources(t)
	for reached, i := []string{"gate"}, 0; i < len(reached); i++ {
		for _, f := range files {
			if f.dir != reached[i] {
				continue
			}
			for _, path := range f.imports {
				if dir, ours := strings.CutPrefix(path, module); !ours && !slices.Contains(pure, path) {
					t.Errorf("%s imports %s, and the gate must stay pure; pass in what it needs, or list the import here if it only computes", f.name, path)
				} else if ours && !slices.Contains(reached, dir) {
					reached = append(reached, dir)
				}
			}
			for _, name := range f.selectors() {
				if slices.Contains(impure, name) {
					t.Errorf("%s uses %s, and the gate must stay pure; pass in what it needs", f.name, name)
				}
			}
		}
	}
}

func TestOnlyProcStartsProcesses(t *testing.T) {
	starters := []string{"os.StartProcess", "syscall.Exec", "syscall.ForkExec", "syscall.StartProcess", "unix.Exec"}
	for _, f := range sources(t) {
		starts := slices.Contains(f.imports, "os/exec") || slices.ContainsFunc(f.selectors(), func(name string) bool { return slices.Contains(starters, name) })
		if starts && f.dir != "internal/proc" && !strings.HasPrefix(f.dir, "scripts/") {
			t.Errorf("%s starts a process by itself; use internal/proc", f.name)
		}
	}
}

// TestOnlyGitCallsGit looks, wherever a process can be started, for git as the first of a list of words or in a shell line.
func TestOnlyGitCallsGit(t *testing.T) {
	for _, f := range sources(t) {
		if f.dir == "internal/git" || isTool(f.dir) || !slices.Contains(f.imports, module+"internal/proc") {
			continue
		}
		for node := range ast.Preorder(f.syntax) {
			var words []ast.Expr
			switch node := node.(type) {
			case *ast.CompositeLit:
				words = node.Elts
			case *ast.CallExpr:
				if strings.HasPrefix(selector(node.Fun), "proc.") {
					words = node.Args
				}
			}
			if len(words) > 0 && strings.HasPrefix(text(words[0])+" ", "git ") && !strings.HasPrefix(text(words[0]), "git review") {
				t.Errorf("%s calls git by itself; add a method to internal/git", f.name)
			}
		}
	}
}
