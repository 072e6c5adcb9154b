package notes

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/storage/filesystem"

	"gitreview/gate"
	"gitreview/internal/git"
	"gitreview/internal/gittest"
)

func openStore(t testing.TB, dir string) *Store {
	repo := git.At(dir)
	t.Cleanup(repo.Close)
	return Open(repo)
}

func write(t testing.TB, s *Store, fill func(*Batch)) {
	t.Helper()
	if err := s.Write("test", func(b *Batch) error { fill(b); return nil }); err != nil {
		t.Error(err)
	}
}

func step(n int) gate.Step { return gate.Step{Path: gate.Path(fmt.Sprint("f", n)), New: "100644:abc"} }

func credit(n int, role string) gate.Credit {
	return gate.Credit{Step: step(n), Cover: gate.Cover{Seats: []gate.Seat{{Role: role}}, Width: 1}}
}

func wantCredits(t *testing.T, s *Store, files, each int) {
	t.Helper()
	for n := range files {
		if credits, err := s.Credits(step(n)); err != nil || len(credits) != each {
			t.Fatalf("file %d has %d credits, want %d: %v", n, len(credits), each, err)
		}
	}
}

func TestParallelWritersLoseNothing(t *testing.T) {
	r := gittest.New(t)
	r.Commit("start")
	dirs := []string{r.Dir, t.TempDir()}
	r.Git("worktree", "add", "-q", "--detach", dirs[1])
	const writers = 32
	var all sync.WaitGroup
	for n := range writers {
		all.Go(func() {
			write(t, openStore(t, dirs[n%2]), func(b *Batch) { b.Credit(credit(0, fmt.Sprint("role", n)), "") })
		})
	}
	all.Wait()
	wantCredits(t, openStore(t, r.Dir), 1, writers)
	r.Git("fsck", "--strict")
}

// Stock git takes no lock of ours. Its note survives, also when it starts the ref.
func TestWriterThatTakesNoLock(t *testing.T) {
	r := gittest.New(t)
	s := openStore(t, r.Dir)
	for round := range 2 {
		commit, tries := r.Commit("another"), 0
		write(t, s, func(b *Batch) {
			if tries++; tries == 1 {
				r.Git("notes", "--ref=git-review", "add", "-m", "theirs", commit)
			}
			b.Credit(credit(round, "tests"), "")
		})
		if got := r.Git("notes", "--ref=git-review", "show", commit); got != "theirs" || tries != 2 {
			t.Errorf("their note is %q after %d tries", got, tries)
		}
	}
	wantCredits(t, openStore(t, r.Dir), 2, 1)
}

// We fan out a crowded tree our way, and stock git rewrites that its way. Each reads what the other wrote, as does go-git.
func TestAnyFanOut(t *testing.T) {
	r := gittest.New(t)
	const files = 300
	s := openStore(t, r.Dir)
	for batch := range 3 {
		write(t, s, func(b *Batch) {
			for n := batch; n < files; n += 3 {
				b.Credit(credit(n, "tests"), "")
			}
		})
	}
	if listed := strings.Count(r.Git("notes", "--ref=git-review", "list"), "\n") + 1; listed != 2*files {
		t.Errorf("stock git lists %d notes, want %d", listed, 2*files)
	}
	r.Git("notes", "--ref=git-review", "add", "-m", "theirs", r.Commit("start"))
	write(t, s, func(b *Batch) {
		for n := range files {
			b.Credit(credit(n, "security"), "")
		}
	})
	r.Git("gc", "-q", "--prune=now")
	r.Git("notes", "--ref=git-review", "prune")
	wantCredits(t, openStore(t, r.Dir), files, 2)

	storage := filesystem.NewStorage(osfs.New(r.Dir+"/.git"), cache.NewObjectLRUDefault())
	tip, err := object.GetCommit(storage, plumbing.NewHash(r.Git("rev-parse", Ref)))
	if err != nil {
		t.Fatal(err)
	}
	credits := 0
	all, _ := tip.Files()
	err = all.ForEach(func(f *object.File) error {
		text, err := f.Contents()
		credits += strings.Count(text, `"kind":"credit"`)
		return err
	})
	if err != nil || credits != 2*files {
		t.Errorf("go-git reads %d credits, want %d: %v", credits, 2*files, err)
	}
}

func TestLongTaskIsPaged(t *testing.T) {
	s := openStore(t, gittest.New(t).Dir)
	const total = 11*pageSize + 5
	add := func(b *Batch, n int) int {
		return b.Iteration(Iteration{Task: "main", Diff: fmt.Sprint(n), Base: fmt.Sprint("base", n)}, Manifest([]gate.Step{step(n)}))
	}
	write(t, s, func(b *Batch) {
		for n := range total {
			add(b, n)
		}
	})
	write(t, s, func(b *Batch) {
		if n := add(b, 2); n != 3 {
			t.Errorf("an old diff id came back as iteration %d, want 3", n)
		}
	})
	recent, _ := s.Task("main", 2)
	every, _ := s.Task("main", Every)
	first, _, err := s.First("main")
	if recent.Total != total || len(recent.Iterations) != pageSize+5 || len(every.Iterations) != total || first.Base != "base0" || err != nil {
		t.Errorf("total %d, recent %d, every %d, first %q, error %v", recent.Total, len(recent.Iterations), len(every.Iterations), first.Base, err)
	}
}

func FuzzParseNote(f *testing.F) {
	r, _ := newRecord("credit", credit(0, "tests"))
	f.Add(r.Line + "\r\n\n" + `{"v":2}` + "\nwords")
	f.Fuzz(func(t *testing.T, text string) {
		for _, r := range parseNote(text) {
			if !strings.Contains(text, r.Line) || r.Err == nil && len(r.ID) != idDigits {
				t.Errorf("%+v", r)
			}
		}
	})
}
