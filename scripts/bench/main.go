// Command bench reproduces the figures of docs/performance.md, with real git and a model that answers at once.
//
//	go run ./scripts/bench [-binary FILE] [-repo DIR] [NAME...]
//
// Peers are taken from PATH. With no name it runs every benchmark that needs no -repo.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"gitreview/internal/scripted"
)

type benchmark struct {
	name string
	run  func()
}

var (
	binary  = flag.String("binary", "", "the git-review to measure (default: build this checkout's)")
	project = flag.String("repo", "", "a real project's repository, for picks")
	scratch string
)

func main() {
	if len(os.Args) == 2 && os.Args[1] == "as-model" {
		scripted.Main()
		return
	}
	log.SetFlags(0)
	flag.Parse()
	all := []benchmark{{"gate", gateTime}, {"loop", fixLoop}, {"review", reviewTime}, {"large", largeChanges}, {"history", longHistory}, {"picks", cherryPicks}}
	for _, name := range flag.Args() {
		if !slices.ContainsFunc(all, func(b benchmark) bool { return b.name == name }) {
			log.Fatalf("unknown benchmark %q; use gate, loop, review, large, history or picks", name)
		}
	}
	scratch = must(os.MkdirTemp("", "git-review-bench-"))
	defer os.RemoveAll(scratch)
	setUp()
	for _, b := range all {
		if slices.Contains(flag.Args(), b.name) || flag.NArg() == 0 && (b.name != "picks" || *project != "") {
			fmt.Printf("\n## %s\n", b.name)
			b.run()
		}
	}
}

// setUp puts the program on PATH, built as it is installed, and moves into a home of its own.
func setUp() {
	bin := filepath.Join(scratch, "bin")
	check(os.Mkdir(bin, 0o755))
	if *binary == "" {
		build := exec.Command("go", "build", "-tags=urfave_cli_no_docs", "-trimpath", "-ldflags=-s -w", "-o", filepath.Join(bin, "git-review"), "./cmd/git-review")
		build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
		check(build.Run())
	} else {
		check(os.Symlink(must(filepath.Abs(*binary)), filepath.Join(bin, "git-review")))
	}
	path := bin + string(os.PathListSeparator) + os.Getenv("PATH")
	os.Clearenv()
	for name, value := range map[string]string{"PATH": path, "HOME": scratch, "TMPDIR": scratch, "GIT_CONFIG_NOSYSTEM": "1"} {
		check(os.Setenv(name, value))
	}
	home := repo(scratch)
	home.write(".gitconfig", "[user]\nname = Bench\nemail = bench@example.com\n[init]\ndefaultBranch = main\n[gc]\nauto = 0\n[maintenance]\nauto = false\n")
	settings(0)
}

func settings(contextTokens int) {
	repo(scratch).write(".config/git-review/config.toml", fmt.Sprintf(
		"models = [\"bench:m\"]\nmax_tokens = 100000000\n[providers.bench]\nkind = \"exec\"\ncommand = [%q, \"as-model\"]\ncontext_tokens = %d\n", must(os.Executable()), contextTokens))
}

// A benchmark that cannot go on has no figure to give, so any failure ends it.
func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func median[T cmp.Ordered](values []T) T { return slices.Sorted(slices.Values(values))[len(values)/2] }
