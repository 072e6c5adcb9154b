package dashboard_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"gitreview/gate"
	"gitreview/internal/git"
	"gitreview/notes"
)

// history files so many iterations, a minute apart and long ago, each under the task that a function names.
func (f *fixture) history(iterations int, task func(n int) string) {
	f.t.Helper()
	repo := git.At(f.Dir)
	defer repo.Close()
	f.must(notes.Open(repo).Write("history", func(b *notes.Batch) error {
		for n := range iterations {
			manifest := notes.Manifest([]gate.Step{{Path: "a.go", New: gate.NewState(git.ModeFile, gate.Digest(40, fmt.Sprint(n)))}})
			diff, err := b.ID(manifest)
			f.must(err)
			when := time.Date(2020, 1, 1, 0, n, 0, 0, time.UTC).Format(notes.TimeFormat)
			b.Iteration(notes.Iteration{Task: task(n), Branch: task(n), Diff: diff, Time: when, Status: "pass"}, manifest)
		}
		return nil
	}))
}

func TestPaging(t *testing.T) {
	f := newFixture(t)
	f.history(300, func(n int) string {
		if n%2 == 0 {
			return "long"
		}
		return fmt.Sprint("t", n%298) // the first of these comes back at the very end
	})
	f.shows("/", "Closed t1 Its", "long", "t263", "!t261", "Next")
	f.shows("/?page=1", "t261", "!t263", "!long")
	f.shows("/?page=7", "t3 ", "!Next")
	f.shows("/task?name=long", "Iteration 150", "Iteration 97 ", "!Iteration 96 ", "Next")
	f.shows("/task?name=long&page=1", "Iteration 96 ", "!Iteration 97 ")
	f.shows("/task?name=long&page=2", "Iteration 1 ", "!Next")
}

// BenchmarkPages serves pages of a repository in which five branches are open, each with a real review and a blocker.
// Of the earlier iterations, half are one of those tasks', and the others are spread over closed tasks, two to each.
func BenchmarkPages(b *testing.B) {
	for _, iterations := range []int{100, 10_000} {
		b.Run(fmt.Sprint(iterations), func(b *testing.B) {
			f := newFixture(b)
			f.history(iterations, func(n int) string {
				if n%2 == 0 {
					return "open-0"
				}
				return fmt.Sprint("closed-", n/4)
			})
			for i := range 5 {
				f.Git("checkout", "-qb", fmt.Sprint("open-", i), "main")
				f.Write(fmt.Sprint(i), fmt.Sprintln("BUG", i))
				f.review(1)
				f.Commit("work")
			}
			f.Git("gc", "-q")
			for _, page := range []struct{ name, path string }{{"front", "/"}, {"task", "/task?name=open-0"}} {
				f.shows(page.path, "1 open blocker")
				b.Run(page.name, func(b *testing.B) {
					for b.Loop() {
						f.send(http.MethodGet, page.path, nil)
					}
				})
			}
		})
	}
}
