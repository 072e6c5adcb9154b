package share

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"gitreview/gate"
	"gitreview/internal/git"
	"gitreview/internal/gittest"
	"gitreview/internal/subject"
	"gitreview/notes"
)

// team is a bare remote whose main has one commit, and a repository that made it.
type team struct {
	*gittest.Repo
	t      testing.TB
	remote string
}

func newTeam(t testing.TB) team {
	m := team{gittest.New(t), t, t.TempDir()}
	m.Commit("start")
	m.Git("init", "-q", "--bare", m.remote)
	m.Git("remote", "add", "origin", m.remote)
	m.Git("push", "-qu", "origin", "main")
	return m
}

func (m team) clone() string {
	dir := m.t.TempDir()
	m.Git("clone", "-q", m.remote, dir)
	return dir
}

func (m team) in(dir string, do func(*subject.Workspace) error) {
	m.t.Helper()
	w, err := subject.Open(dir, "")
	if err == nil {
		defer w.Close()
		err = do(w)
	}
	if err != nil {
		m.t.Error(err)
	}
}

func (m team) sync(dir string, req Request) (r Result) {
	m.t.Helper()
	m.in(dir, func(w *subject.Workspace) error {
		result, err := Sync(m.t.Context(), w, req)
		if result != nil {
			r = *result
		}
		return err
	})
	return r
}

// creation is the step that makes the file of this name, which holds its name.
func creation(name string) gate.Step {
	return gate.Step{Path: gate.Path(name), New: gate.NewState(git.ModeFile, git.Hash(false, "blob", name))}
}

// review records an iteration of the task T for each file, as a review of its creation would.
func (m team) review(dir, base string, names ...string) {
	m.t.Helper()
	m.in(dir, func(w *subject.Workspace) error {
		return w.Notes.Write("review", func(b *notes.Batch) (err error) {
			for _, name := range names {
				manifest := notes.Manifest([]gate.Step{creation(name)})
				it := notes.Iteration{Task: "T", Base: base, Runs: []string{name}}
				it.Diff, err = b.ID(manifest)
				b.Credit(gate.Credit{Step: creation(name), Cover: gate.Cover{Seats: []gate.Seat{{Role: "tests"}}, Width: 1}, Run: name}, "")
				b.Iteration(it, manifest)
			}
			return err
		})
	})
}

// publish pushes a commit that creates files, and returns its parent.
func (m team) publish(names ...string) string {
	for _, name := range names {
		m.Write(name, name)
	}
	base := m.Git("rev-parse", "HEAD")
	m.Commit("files")
	m.Git("push", "-q")
	return base
}

func names(prefix string, n int) (list []string) {
	for i := range n {
		list = append(list, fmt.Sprint(prefix, i))
	}
	return list
}

// want checks that a clone has a credit and an iteration for each file, and no other iteration.
func (m team) want(dir string, names []string) {
	m.t.Helper()
	m.in(dir, func(w *subject.Workspace) error {
		for _, name := range names {
			if credits, err := w.Notes.Credits(creation(name)); len(credits) != 1 {
				m.t.Errorf("%s has %d credits: %v", name, len(credits), err)
			}
		}
		task, err := w.Notes.Task("T", notes.Every)
		if len(task.Iterations) != len(names) {
			m.t.Errorf("%d iterations, want %d", len(task.Iterations), len(names))
		}
		return err
	})
}

func TestTwentyClonesAtOnce(t *testing.T) {
	m, files := newTeam(t), names("f", 20)
	base := m.publish(files...)
	var clones []string
	for _, name := range files {
		clones = append(clones, m.clone())
		m.review(clones[len(clones)-1], base, name)
	}
	var all sync.WaitGroup
	for _, dir := range clones {
		all.Go(func() { m.sync(dir, Request{}) })
	}
	all.Wait()
	for _, dir := range []string{m.clone(), clones[0]} {
		m.sync(dir, Request{})
		m.want(dir, files)
	}
}

// Each side pages a list in its own way. What arrives must be on the last pages, with no page missing before it.
func TestListsArePagedAnew(t *testing.T) {
	m, private, ours, theirs := newTeam(t), names("private", 150), names("ours", 40), names("theirs", 3)
	base := m.publish(append(ours, theirs...)...)
	other := m.clone()
	m.review(m.Dir, "an unpushed commit", private...) // earlier rounds on the same commit would be shared
	m.review(m.Dir, base, ours...)
	m.sync(m.Dir, Request{})
	m.review(other, base, theirs...)
	m.sync(other, Request{})
	m.want(other, append(ours, theirs...))

	// Stock git gives the remote's tree another fan-out.
	m.Git("-C", m.remote, "notes", "--ref=git-review", "add", "-m", `{"v":2}`, "main")
	m.sync(m.Dir, Request{})
	m.in(m.Dir, func(w *subject.Workspace) error {
		recent, err := w.Notes.Task("T", 2)
		if text := fmt.Sprint(recent.Iterations); !strings.Contains(text, "theirs2") {
			t.Errorf("the last pages lack what was fetched")
		}
		return err
	})

	memos, _ := filepath.Glob(filepath.Join(m.Dir, ".git", "git-review.sync.*"))
	for _, file := range memos {
		_ = os.Remove(file)
	}
	if r := m.sync(m.Dir, Request{}); len(memos) == 0 || r.Fetched+r.Pushed > 0 || r.Held != len(private) {
		t.Errorf("without its memo, a sync gave %+v", r)
	}
	m.sync(m.Dir, Request{All: true})
	m.sync(other, Request{})
	m.want(other, slices.Concat(private, ours, theirs))
	for _, dir := range []string{m.Dir, other} {
		before := m.Git("-C", dir, "notes", "--ref=git-review", "list")
		m.Git("-C", dir, "update-ref", "-d", m.Git("-C", dir, "for-each-ref", "--format=%(refname)", "refs/notes/git-review-remote"))
		m.Git("-C", dir, "gc", "-q", "--prune=now")
		if m.Git("-C", dir, "notes", "--ref=git-review", "prune"); m.Git("-C", dir, "notes", "--ref=git-review", "list") != before {
			t.Errorf("pruning lost notes")
		}
	}
}

// BenchmarkSync times a sync with nothing to do, one that pushes a review, one that fetches it, and a clone's first.
func BenchmarkSync(b *testing.B) {
	for _, size := range []int{10, 2000} {
		m, done := newTeam(b), 0
		for batch := range slices.Chunk(names("old", size), max(size/20, 1)) {
			for i := range batch {
				batch[i] = fmt.Sprint("d", done, "/", batch[i])
			}
			done++
			m.review(m.Dir, m.publish(batch...), batch...)
		}
		m.sync(m.Dir, Request{})
		m.Git("gc", "-q")
		m.Git("-C", m.remote, "gc", "-q")
		other := m.clone()
		m.sync(other, Request{})
		work := func() {
			done++
			name := fmt.Sprint("new", done)
			m.review(m.Dir, m.publish(name), name)
		}
		timed := func(name string, prepare func() string) {
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				for b.Loop() {
					b.StopTimer()
					dir := prepare()
					b.StartTimer()
					m.sync(dir, Request{})
				}
			})
		}
		timed("idle", func() string { return m.Dir })
		timed("push", func() string { work(); return m.Dir })
		timed("fetch", func() string { work(); m.sync(m.Dir, Request{}); return other })
		timed("first", m.clone)
	}
}
