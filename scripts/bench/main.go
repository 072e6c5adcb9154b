// Command bench reproduces the figures of docs/performance.md, with real git and a model that answers at once.
//
//	go run ./scripts/bench [-binary FILE] [-repo DIR] [-v] [NAME...]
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
	"strings"

	"gitreview/internal/scripted"
)

type benchmark struct {
	name string
	run  func()
}

var (
	binary  = flag.String("binary", "", "the git-review to measure (default: build this checkout's)")
	project = flag.String("repo", "", "a real project's repository, for picks and commands")
	verbose = flag.Bool("v", false, "print each figure of commands as it is taken")
	scratch string
	ownEnv  = os.Environ() // as it was before setUp, for the go command
)

func main() {
	if len(os.Args) == 2 && os.Args[1] == "as-model" {
		scripted.Main()
		return
	}
	log.SetFlags(0)
	if len(os.Args) > 2 && os.Args[1] == "as-meter" {
		meter(os.Args[2:])
		return
	}
	flag.Parse()
	all := []benchmark{
		{"gate", gateTime},
		{"loop", fixLoop},
		{"review", reviewTime},
		{"large", largeChanges},
		{"memory", peakMemory},
		{"scale", scaling},
		{"snapshot", snapshotTime},
		{"history", longHistory},
		{"listing", listing},
		{"storage", storage},
		{"commands", commandTimes},
		{"packages", packageTimes},
		{"picks", cherryPicks},
	}
	var names []string
	for _, b := range all {
		names = append(names, b.name)
	}
	for _, name := range flag.Args() {
		if !slices.Contains(names, name) {
			log.Fatalf("unknown benchmark %q; use one of %s", name, strings.Join(names, ", "))
		}
	}
	scratch = must(os.MkdirTemp("", "git-review-bench-"))
	defer os.RemoveAll(scratch)
	setUp()
	for _, b := range all {
		if slices.Contains(flag.Args(), b.name) || flag.NArg() == 0 && (b.name != "picks" || *project != "") {
			fmt.Printf("\n## %s\n\n", b.name)
			b.run()
		}
	}
}

// setUp puts the program on PATH, built as it is installed, and moves into a home of its own.
func setUp() {
	bin := filepath.Join(scratch, "bin")
	check(os.Mkdir(bin, 0o755))
	if *binary == "" {
		build(filepath.Join(bin, "git-review"), "./cmd/git-review")
	} else {
		check(os.Symlink(must(filepath.Abs(*binary)), filepath.Join(bin, "git-review")))
	}
	build(instant(), "./scripts/bench/instant")
	path := bin + string(os.PathListSeparator) + os.Getenv("PATH")
	os.Clearenv()
	for name, value := range map[string]string{"PATH": path, "HOME": scratch, "TMPDIR": scratch, "GIT_CONFIG_NOSYSTEM": "1"} {
		check(os.Setenv(name, value))
	}
	home := repo(scratch)
	home.write(".gitconfig", "[user]\nname = Bench\nemail = bench@example.com\n[init]\ndefaultBranch = main\n[gc]\nauto = 0\n[maintenance]\nauto = false\n")
	settings(0)
}

func build(output, pkg string) {
	cmd := exec.Command("go", "build", "-tags=urfave_cli_no_docs", "-trimpath", "-ldflags=-s -w", "-o", output, pkg)
	cmd.Env, cmd.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	check(cmd.Run())
}

const userSettings = ".config/git-review/config.toml"

// settings names two providers: bench, the scripted model, which is the default, and instant.
func settings(contextTokens int) {
	repo(scratch).write(userSettings, fmt.Sprintf(`models = ["bench:m"]
max_tokens = 100000000
[providers.bench]
kind = "exec"
command = [%q, "as-model"]
context_tokens = %d
[providers.instant]
kind = "exec"
command = [%q]
`, must(os.Executable()), contextTokens, instant()))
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
