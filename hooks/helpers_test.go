//go:build unix

package hooks

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gitreview/internal/fault"
	"gitreview/internal/gittest"
	"gitreview/internal/proc"
)

// fixture is a repository, and a stand-in for git-review that logs its calls and fails when $REFUSE names the hook.
type fixture struct {
	*gittest.Repo
	t      *testing.T
	binary string
	log    string
}

func newFixture(t *testing.T) fixture {
	r := gittest.New(t, "--template=")
	f := fixture{r, t, filepath.Join(t.TempDir(), `it's a $dir`, "git-review"), filepath.Join(t.TempDir(), "log")}
	t.Setenv("LOG", f.log)
	// A git-review that is installed on this machine must not be found.
	path := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool {
		return exists(filepath.Join(dir, "git-review")) && !exists(filepath.Join(dir, "git"))
	})
	t.Setenv("PATH", strings.Join(path, ":"))
	f.standIn(`echo "gate $2${3:+ ${3##*/}}" >>"$LOG"; [ "$2" != "${REFUSE-}" ]`)
	f.Commit("first")
	return f
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (f fixture) standIn(body string) { f.script(f.binary, shebang+body+"\n") }

func (f fixture) addToPath() { f.t.Setenv("PATH", filepath.Dir(f.binary)+":"+os.Getenv("PATH")) }

func (f fixture) abs(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(f.Dir, path)
}

func (f fixture) script(path, text string) {
	must(f.t, os.MkdirAll(filepath.Dir(f.abs(path)), 0o755))
	must(f.t, os.WriteFile(f.abs(path), []byte(text), 0o750))
}

func (f fixture) sh(command string) {
	f.t.Helper()
	var out strings.Builder
	if err := proc.Run(f.t.Context(), proc.Command{Argv: []string{"sh", "-ec", command}, Dir: f.Dir, Stdout: &out, Stderr: &out}); err != nil {
		f.t.Fatalf("%s: %v\n%s", command, err, &out)
	}
}

// worktree returns the fixture as seen from a new linked worktree.
func (f fixture) worktree() fixture {
	linked := *f.Repo
	linked.Dir = filepath.Join(f.t.TempDir(), "linked")
	f.Git("worktree", "add", "-q", "--detach", linked.Dir)
	f.Repo = &linked
	return f
}

func (f fixture) did(report Report, err error, want string) {
	f.t.Helper()
	must(f.t, err)
	var got []string
	for _, r := range report.Hooks {
		got = append(got, string(r.Action))
	}
	if strings.Join(got, " ") != want {
		f.t.Fatalf("got %+v, want %s", report.Hooks, want)
	}
}

func (f fixture) install(want string, extra ...string) {
	f.t.Helper()
	report, err := Install(f.Dir, Options{Binary: f.binary, Extra: extra})
	f.did(report, err, want)
}

func (f fixture) uninstall(want string) {
	f.t.Helper()
	report, err := Uninstall(f.Dir)
	f.did(report, err, want)
}

// refusal returns Install's refusal, having checked that it wrote nothing.
func (f fixture) refusal() *ManagedError {
	f.t.Helper()
	before := f.describe(".")
	_, err := Install(f.Dir, Options{Binary: f.binary})
	managed, ok := errors.AsType[*ManagedError](err)
	if !ok || fault.KindOf(err) != fault.Refused || f.describe(".") != before {
		f.t.Fatalf("Install = %v; want a refusal that writes nothing", err)
	}
	return managed
}

// follow does what a refusal says, as a person would.
func (f fixture) follow(e *ManagedError) {
	f.t.Helper()
	for _, a := range e.Additions {
		if a.Note != "" {
			f.t.Fatalf("cannot paste:\n%s", e.Instructions())
		}
		lines := slices.Insert(readLines(f.abs(a.File)), a.After, strings.TrimSuffix(a.Lines, "\n"))
		must(f.t, os.WriteFile(f.abs(a.File), []byte(strings.Join(lines, "\n")+"\n"), 0o644))
	}
	for _, command := range e.Commands {
		f.sh(command)
	}
}

// expect runs git, and compares its success and the lines that the hooks logged.
func (f fixture) expect(args []string, passes bool, want ...string) string {
	f.t.Helper()
	_ = os.Remove(f.log)
	out, err := f.Try(args...)
	if got := readLines(f.log); (err == nil) != passes || !slices.Equal(got, want) {
		f.t.Fatalf("git %s: %v\n%s\nlogged %q, want %q", args[0], err, out, got, want)
	}
	return out
}

func (f fixture) commit(passes bool, want ...string) string {
	f.t.Helper()
	return f.expect([]string{"commit", "-q", "--allow-empty", "-m", "message"}, passes, want...)
}

// What the stand-in logs for each hook.
const (
	gate1 = "gate pre-commit"
	gate2 = "gate commit-msg COMMIT_EDITMSG"
)

// status checks that the gate is live, or with a detail that it is not, for that reason.
func (f fixture) status(detail string) Status {
	f.t.Helper()
	s, err := Inspect(f.Dir)
	must(f.t, err)
	if s.Live != (detail == "") || !strings.Contains(s.Detail, detail) {
		f.t.Fatalf("got %+v, want detail %q", s, detail)
	}
	return s
}

// describe lists everything under a folder, with modes and contents.
func (f fixture) describe(dir string) string {
	var b strings.Builder
	must(f.t, filepath.WalkDir(f.abs(dir), func(path string, d fs.DirEntry, err error) error {
		must(f.t, err)
		info, err := d.Info()
		must(f.t, err)
		target, _ := os.Readlink(path)
		fmt.Fprintf(&b, "%s %v %s %q\n", path, info.Mode(), target, readText(path))
		return nil
	}))
	return b.String()
}
