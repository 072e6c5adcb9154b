package dashboard_test

import (
	"fmt"
	"net/http"
	"slices"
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

// busy returns a repository in which five branches are open, each with a real review and a blocker. Of so many earlier
// iterations, half are one of those tasks', and the others are spread over closed tasks, two to each.
func busy(t testing.TB, iterations int) *fixture {
	f := newFixture(t)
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
	return f
}

// BenchmarkPages asks a short and a long history for a page in turn, so that other load on the machine falls on both.
// It reports the medians.
func BenchmarkPages(b *testing.B) {
	repos := []*fixture{busy(b, 100), busy(b, 10_000)}
	for _, page := range []struct{ name, path string }{{"front", "/"}, {"task", "/task?name=open-0"}} {
		b.Run(page.name, func(b *testing.B) {
			var times [2][]float64
			for _, f := range repos {
				f.shows(page.path, "1 open blocker")
			}
			for b.Loop() {
				for i, f := range repos {
					began := time.Now()
					f.send(http.MethodGet, page.path, nil)
					times[i] = append(times[i], time.Since(began).Seconds()*1000)
				}
			}
			median := func(ms []float64) float64 { return slices.Sorted(slices.Values(ms))[len(ms)/2] }
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(times[0]), "ms@100")
			b.ReportMetric(median(times[1]), "ms@10000")
			b.ReportMetric(median(times[1])/median(times[0]), "ratio")
		})
	}
}
