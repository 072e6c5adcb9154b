package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"

	"gitreview/internal/proc"
	"gitreview/internal/qa/qatest"
	"gitreview/internal/scripted"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"git-review": main, "scripted": scripted.Main, "tea-bot": qatest.Bot, "tea-shop": qatest.Shop})
}

// TestScript runs testdata/script: the program as its users meet it, with real git and the scripted model.
// testdata/README.md lists the commands that scripts may use.
func TestScript(t *testing.T) { runScripts(t, "script", nil) }

var scriptCommands = map[string]func(*testscript.TestScript, bool, []string){
	"repo": repo, "git": git, "sh": sh, "exits": exits, "calls": calls, "json": jsonIs, "capture": capture,
	"requests": requests, "forge": forgeCommand, "spec-submit": specSubmit, "nothing-left": nothingLeft, "shot": shot, "thaw": thaw, "page": getPage,
}

func runScripts(t *testing.T, dir string, more func(*testscript.Env) error) {
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("..", "..", "testdata", dir),
		Setup: func(env *testscript.Env) error {
			if err := setUp(env); err != nil || more == nil {
				return err
			}
			return more(env)
		},
		Condition: func(name string) (bool, error) {
			if name != "reftable" {
				return false, fmt.Errorf("unknown condition %q", name)
			}
			return proc.Run(t.Context(), proc.Command{Argv: []string{"git", "init", "--ref-format=reftable", t.TempDir()}}) == nil, nil
		},
		Cmds: scriptCommands,
	})
}

const (
	gitSettings = "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n[maintenance]\nauto = false\n[gc]\nauto = 0\n" +
		"[core]\neditor = true\n[advice]\ndetachedHead = false\n[protocol \"file\"]\nallow = always\n"
	userSettings = "models = [\"mine:m1\"]\n\n[providers.mine]\nkind = \"exec\"\ncommand = [\"scripted\"]\n"
)

func setUp(env *testscript.Env) error {
	for _, s := range []os.Signal{os.Interrupt, syscall.SIGHUP} {
		if signal.Ignored(s) { // as under nohup, which children would inherit
			signal.Notify(make(chan os.Signal, 1), s)
		}
	}
	home := filepath.Join(env.WorkDir, "home")
	config := filepath.Join(home, ".config", "git-review", "config.toml")
	for name, value := range map[string]string{
		"HOME": home, "USERPROFILE": home, "CONFIG": config, "SCRIPTED": env.WorkDir, "GIT_CONFIG_NOSYSTEM": "1", "GIT_CEILING_DIRECTORIES": filepath.Dir(env.WorkDir),
	} {
		env.Setenv(name, value)
	}
	if err := os.MkdirAll(filepath.Dir(config), 0o755); err != nil {
		return err
	}
	if err := os.WriteFile(config, []byte(userSettings), 0o600); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(gitSettings), 0o600)
}

// repo makes the repository r and enters it: f has the lines "line 1" to "line 60", and g one line.
func repo(ts *testscript.TestScript, _ bool, args []string) {
	git(ts, false, slices.Concat([]string{"init", "-q"}, args, []string{"r"}))
	sh(ts, false, []string{`cd r && seq -f 'line %g' 60 >f && echo g >g && git add . && git commit -qm start`})
	ts.Check(ts.Chdir("r"))
}

func git(ts *testscript.TestScript, neg bool, args []string) {
	if err := ts.Exec("git", args...); (err != nil) != neg {
		ts.Fatalf("git: %v", err)
	}
}

// sh runs a shell line, in which "put FILE N TEXT" replaces a line.
func sh(ts *testscript.TestScript, neg bool, args []string) {
	const put = `put() { awk -v n="$2" -v text="$3" 'NR == n { print text; next } 1' "$1" >"$WORK/put" && cat "$WORK/put" >"$1"; }; `
	if err := ts.Exec("sh", "-ec", put+strings.Join(args, " ")); (err != nil) != neg {
		ts.Fatalf("sh: %v", err)
	}
}

func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		code = proc.ExitCode(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// calls checks how many calls the model has had since the last check, and leaves them in $WORK/asked and $WORK/sent.
func calls(ts *testscript.TestScript, _ bool, args []string) {
	work := ts.Getenv("WORK")
	requests, err := scripted.Take(work)
	ts.Check(err)
	var asked, sent strings.Builder
	for _, req := range requests {
		fmt.Fprintln(&asked, req.Purpose, req.Role, req.Model, strings.Join(req.Files, " "))
		fmt.Fprintf(&sent, "%s\n%s\n", req.System, req.Prompt)
	}
	ts.Check(os.WriteFile(filepath.Join(work, "asked"), []byte(asked.String()), 0o600))
	ts.Check(os.WriteFile(filepath.Join(work, "sent"), []byte(sent.String()), 0o600))
	if len(args) > 0 && strconv.Itoa(len(requests)) != args[0] {
		ts.Fatalf("%d calls, want %s:\n%s", len(requests), args[0], asked.String())
	}
}

// jsonIs compares values in the last command's JSON output: pairs of a gjson path and its text.
func jsonIs(ts *testscript.TestScript, neg bool, args []string) {
	out := ts.ReadFile("stdout")
	if !json.Valid([]byte(out)) {
		ts.Fatalf("stdout is not JSON")
	}
	for pair := range slices.Chunk(args, 2) {
		if got := gjson.Get(out, strings.ReplaceAll(pair[0], ".len", ".#")).String(); (got == pair[1]) == neg {
			ts.Fatalf("%s is %q, want %q", pair[0], got, pair[1])
		}
	}
}

// capture sets a variable from the last command's output: by a gjson path if that is JSON, else by a pattern's first group.
func capture(ts *testscript.TestScript, _ bool, args []string) {
	out, value := ts.ReadFile("stdout"), ""
	if strings.HasPrefix(out, "{") && json.Valid([]byte(out)) {
		value = gjson.Get(out, args[1]).String()
	} else if match := regexp.MustCompile("(?m)" + args[1]).FindStringSubmatch(out + ts.ReadFile("stderr")); len(match) > 1 {
		value = match[1]
	}
	if value == "" {
		ts.Fatalf("nothing matches %s", args[1])
	}
	ts.Setenv(args[0], value)
}
