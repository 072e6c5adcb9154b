package main

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gitreview/internal/gittest"
	"gitreview/internal/proc"
	"gitreview/internal/scripted"
)

// The model that the program is held to is simple because every edit writes a line that never existed before.
// A role has seen an edit if it was ever shown that line being added. The scripted model flags every BUG line, and
// nothing is dismissed, so a BUG line that a branch adds is an open blocker.
type world struct {
	*gittest.Repo
	t      *testing.T
	rand   *rand.Rand
	edits  int
	task   string
	branch string
	seen   map[[2]string]bool // role and line
	log    []string
	passes int
}

func TestRandomLoopsNeverShipUnseenWorkOrLoseAny(t *testing.T) {
	seeds := 3
	if n, err := strconv.Atoi(os.Getenv("PROPERTY_SEEDS")); err == nil {
		seeds = n
	}
	passes := 0
	for seed := range seeds {
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			w := newWorld(t, uint64(seed))
			for range 45 {
				w.step()
			}
			w.finish()
			passes += w.passes
		})
	}
	if passes <= seeds {
		t.Errorf("check passed only %d times, so little was tested", passes)
	}
}

func newWorld(t *testing.T, seed uint64) *world {
	w := &world{Repo: gittest.New(t), t: t, rand: rand.New(rand.NewPCG(seed, 7)), task: "A", branch: "one", seen: map[[2]string]bool{}}
	t.Setenv("SCRIPTED", t.TempDir())
	settings := filepath.Join(os.Getenv("HOME"), ".config", "git-review", "config.toml")
	if os.MkdirAll(filepath.Dir(settings), 0o755) != nil || os.WriteFile(settings, []byte(userSettings), 0o600) != nil {
		t.Fatal("cannot write the settings")
	}
	for _, name := range []string{"a", "b", "c"} {
		var text strings.Builder
		for n := range 40 {
			fmt.Fprintln(&text, name, "line", n)
		}
		w.Write(name, text.String())
	}
	w.Commit("start")
	w.Git("branch", "two")
	w.Git("switch", "-qc", "one")
	return w
}

func (w *world) fail(format string, args ...any) {
	w.t.Fatalf(format+"\nafter:\n%s", append(args, strings.Join(w.log, "\n"))...)
}

func (w *world) try(args ...string) bool {
	_, err := w.Try(args...)
	w.log = append(w.log, fmt.Sprint("git ", args, " ", err))
	return err == nil
}

// files returns the working tree.
func (w *world) files() map[string]string {
	files := map[string]string{}
	entries, _ := os.ReadDir(w.Dir)
	for _, e := range entries {
		if text, err := os.ReadFile(filepath.Join(w.Dir, e.Name())); err == nil {
			files[e.Name()] = string(text)
		}
	}
	return files
}

// review runs the program, learns what the seats were shown, and checks that no content was lost.
func (w *world) review(args ...string) int {
	files, index := w.files(), w.Git("write-tree")
	var out bytes.Buffer
	err := proc.Run(w.t.Context(), proc.Command{Argv: slices.Concat([]string{"git-review", "--task", w.task}, args), Dir: w.Dir, Stdout: &out, Stderr: &out})
	code := max(proc.ExitCode(err), 0)
	w.log = append(w.log, fmt.Sprint("review ", args, " ", w.task, " exit ", code))
	if strings.Contains(out.String(), "panic:") {
		w.fail("%s", &out)
	}
	requests, _ := scripted.Take(os.Getenv("SCRIPTED"))
	for _, req := range requests {
		for row := range strings.Lines(req.Prompt) {
			if _, line, added := strings.Cut(strings.TrimSpace(row), " +"); added {
				w.seen[[2]string{req.Role, line}] = true
			}
		}
	}
	if maps.Equal(files, w.files()) && index == w.Git("write-tree") {
		return code
	}
	_, saved, ok := strings.Cut(out.String(), "is saved as ")
	saved, _, _ = strings.Cut(saved, ",")
	if !ok || w.Git("rev-parse", saved+"^2^{tree}") != index {
		w.fail("files or index changed, and were not saved:\n%s", &out)
	}
	for name, text := range files {
		if w.files()[name] != text && w.Git("show", saved+":"+name)+"\n" != text {
			w.fail("%s was lost", name)
		}
	}
	return code
}

func (w *world) edit(word string) {
	files := w.files()
	name := slices.Sorted(maps.Keys(files))[w.rand.IntN(len(files))]
	lines := strings.SplitAfter(files[name], "\n")
	at := w.rand.IntN(len(lines) - 1)
	w.edits++
	lines = slices.Replace(lines, at, at+w.rand.IntN(2), fmt.Sprintf("%s %d.\n", word, w.edits))
	w.Write(name, strings.Join(lines, ""))
	w.log = append(w.log, fmt.Sprint("edit ", name, " ", at+1, " ", word, " ", w.edits))
}

func (w *world) mend() {
	for _, name := range slices.Sorted(maps.Keys(w.files())) {
		if text := w.files()[name]; strings.Contains(text, "BUG") {
			w.Write(name, strings.ReplaceAll(text, "BUG", "mended"))
			w.log = append(w.log, "mend "+name)
		}
	}
	w.try("add", "--all")
}

func (w *world) commitAll() { w.try("add", "--all"); w.try("commit", "-qm", "work") }

func (w *world) step() {
	switch w.rand.IntN(22) {
	case 0, 1, 2:
		w.edit("edit")
		w.try("add", "--all")
		w.review("--staged")
	case 3:
		w.edit("edit")
	case 4:
		w.edit("BUG")
		w.try("add", "--all")
		w.review("checkpoint")
	case 5, 6:
		w.mend()
		w.review("--staged")
	case 7:
		w.review("--staged", "--role", "security")
	case 8:
		w.review("--base", "main")
	case 9:
		w.edit("edit")
		w.try("add", "--all")
		w.review("checkpoint")
	case 10, 11:
		w.try("commit", "-qm", "work")
	case 12:
		if w.Git("rev-list", "--count", "main..") != "0" {
			w.try("commit", "-q", "--amend", "-m", "amended")
		}
	case 13, 14:
		w.commitAll()
		w.try("switch", "-q", "main")
		w.edit("upstream")
		w.commitAll()
		w.try("switch", "-q", w.branch)
		if how := []string{"rebase", "merge"}[w.rand.IntN(2)]; !w.try(how, "-q", "main") {
			w.try(how, "--abort")
		}
	case 15:
		w.try("reset", "-q", "--soft", w.Git("merge-base", "main", "HEAD"))
		w.try("commit", "-qm", "squashed")
	case 16:
		name := slices.Sorted(maps.Keys(w.files()))[0]
		w.try("mv", name, fmt.Sprint("moved", w.edits, name))
		w.review("--staged")
	case 17:
		w.edit("edit")
		w.review("checkpoint", "restore", strconv.Itoa(1+w.rand.IntN(2)))
	case 18:
		w.review("checkpoint", "undo")
	case 19:
		w.review("checkpoint", "squash", "-m", "folded")
	case 20:
		w.task = map[string]string{"A": "B", "B": "A"}[w.task]
	case 21:
		w.commitAll()
		w.branch = map[string]string{"one": "two", "two": "one"}[w.branch]
		w.try("switch", "-q", w.branch)
	}
	w.check()
}

// check holds a pass to the model.
func (w *world) check() bool {
	if w.review("check") != 0 {
		return false
	}
	w.passes++
	shipped, _ := w.Try("grep", "-h", "", "main", w.Git("merge-base", "main", "HEAD"))
	for line := range strings.SplitSeq(w.Git("grep", "-h", "", "HEAD"), "\n") {
		for _, role := range []string{"correctness", "security", "tests"} {
			if !strings.Contains(shipped+"\n", line+"\n") && (!w.seen[[2]string{role, line}] || strings.HasPrefix(line, "BUG")) {
				w.fail("check passed %q, which is a blocker or which %s has not seen", line, role)
			}
		}
	}
	return true
}

// finish shows that the loop converges: whatever happened, mending and one review of the branch are enough.
func (w *world) finish() {
	w.mend()
	w.edit("last")
	w.commitAll()
	if w.review("--base", "main") != 0 || !w.check() {
		out, _ := w.Try("review", "check")
		w.fail("the mended branch does not pass:\n%s", out)
	}
}
