//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"gitreview/internal/proc"
)

// rig is a directory with a home, a temporary directory and the repository r, for driving the program from outside.
type rig struct {
	t     *testing.T
	dir   string
	model string // the stand-in's directory, which is on another disk than a full one
}

func newRig(t *testing.T, setup string) rig {
	r := rig{t, t.TempDir(), t.TempDir()}
	r.must(`mkdir -p "$TMPDIR" ~/.config/git-review r; printf %s "$1" >~/.gitconfig; printf %s "$2" >~/.config/git-review/config.toml`, gitSettings, userSettings)
	r.must(`git init -q; for f in a b c; do seq -f "$f %g" 30 >$f; done; git add .; git commit -qm start; git switch -qc work; ` + setup)
	return r
}

// copyTo returns a rig with the same content in another directory.
func (r rig) copyTo(dir string) rig {
	r.must(`cp -pR "$RIG/." "$1"`, dir)
	return rig{r.t, dir, r.t.TempDir()}
}

func (r rig) command(argv ...string) *exec.Cmd {
	cmd := exec.Command(argv[0], argv[1:]...)
	if cmd.Dir = filepath.Join(r.dir, "r"); !exists(cmd.Dir) {
		cmd.Dir = r.dir
	}
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"), "RIG=" + r.dir, "HOME=" + filepath.Join(r.dir, "home"), "TMPDIR=" + filepath.Join(r.dir, "tmp"),
		"SCRIPTED=" + r.model, "GIT_CONFIG_NOSYSTEM=1", "GIT_CEILING_DIRECTORIES=" + r.dir,
	}
	return cmd
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// try runs shell lines, in which "exits N COMMAND" and "not COMMAND" assert an outcome, and returns their output and status.
func (r rig) try(script string, args ...string) (string, int) {
	const helpers = `exits() { want=$1; shift; got=0; "$@" || got=$?; test $got = $want; }; not() { ! "$@"; }; `
	out, err := r.command(append([]string{"sh", "-exc", helpers + script, "sh"}, args...)...).CombinedOutput()
	if err != nil {
		return string(out), proc.ExitCode(err)
	}
	return string(out), 0
}

func (r rig) must(script string, args ...string) {
	r.t.Helper()
	if out, status := r.try(script, args...); status != 0 {
		r.t.Fatalf("exit %d:\n%s", status, out)
	}
}

// size returns the number in a variable, or the one that keeps the test quick.
func size(variable string, quick int) int {
	if n, err := strconv.Atoi(os.Getenv(variable)); err == nil {
		return n
	}
	return quick
}

// sound holds of a repository that nothing is working in.
const sound = `test -z "$(find "$RIG" -name '*.lock' -path '*git/*' | tee /dev/stderr)"; git fsck --no-dangling`

func TestStressWritersLoseNothingWhileGitCollects(t *testing.T) {
	const worktrees = 4
	writers := size("STRESS_WRITERS", 16)
	r := newRig(t, `printf 'max_parallel = 64\n[gate]\nmin_roles = 1\n' >>~/.config/git-review/config.toml`)
	for n := range writers {
		r.must(`test -d ../w$1 || git worktree add -q ../w$1; cd ../w$1; echo "MEH-$2." >f$2; git add f$2`, strconv.Itoa(n%worktrees), strconv.Itoa(n))
	}
	var writing, collecting sync.WaitGroup
	for n := range writers {
		writing.Go(func() {
			script := `cd ../w$1; git review --staged --task all --role correctness -o ../out$2 --json -- f$2
				git review dismiss --reason "because-$2." $(grep -o '"id":"[^"]*' ../out$2 | cut -c7-)`
			if out, status := r.try(script, strconv.Itoa(n%worktrees), strconv.Itoa(n)); status != 0 {
				t.Errorf("writer %d: exit %d:\n%s", n, status, out)
			}
		})
	}
	written := make(chan struct{})
	collecting.Go(func() {
		for collected := 0; ; {
			if _, status := r.try(`git gc -q`); status == 0 { // it may lose a race for a ref
				collected++
			}
			select {
			case <-written:
				if t.Log("collections:", collected); collected == 0 {
					t.Error("git gc never succeeded")
				}
				return
			default:
			}
		}
	})
	writing.Wait()
	close(written)
	collecting.Wait()

	r.must(`git gc -q --prune=now; git notes --ref=git-review prune; git grep -h '' refs/notes/git-review >../notes; ` + sound)
	notes, _ := os.ReadFile(filepath.Join(r.dir, "notes"))
	for n := range writers {
		for _, record := range []string{`"title":"MEH-%d."`, `"reason":"because-%d."`} {
			if !strings.Contains(string(notes), fmt.Sprintf(record, n)) {
				t.Errorf("lost "+record, n)
			}
		}
	}
	r.must(`test $(git review task all --all --json | grep -o '"scope":"staged"' | wc -l) = $1
		for w in ../w?; do (cd $w; git review hook pre-commit); done`, strconv.Itoa(writers))
}

// Git holds a ref's lock while it packs refs, and on a busy machine for longer than another git waits by default.
func TestStressAWriteWaitsForGitsOwnLock(t *testing.T) {
	newRig(t, `echo more >>a; git add a; mkdir -p .git/refs/notes`).must(`lock=.git/refs/notes/git-review.lock
		touch $lock; (sleep 0.8; rm $lock) &
		git review --staged`)
}

// A power cut, or the end of a container, kills git too.
func TestStressSyncClearsTheLocksOfItsOwnRefs(t *testing.T) {
	newRig(t, `git init -q --bare ../origin.git; git remote add origin ../origin.git`).must(`
		review() { echo more >>a; git commit -qam more; git review --base main; git push -q origin main work; }
		review; git review sync; review
		side=$(git for-each-ref --format='%(refname)' refs/notes/git-review-remote)
		mkdir -p .git/refs/git-review/outgoing; touch .git/$side.lock .git/refs/git-review/outgoing/${side##*/}.lock
		git review sync; ` + sound)
}
