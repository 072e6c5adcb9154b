//go:build unix

package snapshot

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"gitreview/internal/git"
)

// BenchmarkOpen times Open and Close on trees of 1 KB files, twenty to a folder: into an empty cache,
// after a change to three files, and after a seat has left a file behind.
func BenchmarkOpen(b *testing.B) {
	for _, size := range []int{1000, 100_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			f := newFixture(b)
			content := map[string]string{}
			for i := range size {
				content[fmt.Sprintf("%d/%d/%d.go", i/1000, i/20, i)] = fmt.Sprintln(i) + strings.Repeat("x", 1000)
			}
			first, err := f.repo.WriteFiles("refs/heads/main", "", "all", nil, content)
			must(b, err)
			second, err := f.repo.WriteFiles("refs/heads/main", first, "edit", []string{"0/0/0.go"}, map[string]string{"0/1/20.go": "x", "new": "y"})
			must(b, err)
			run := func(commit string) string {
				repo := git.At(f.Dir) // nothing is remembered from the last run
				defer repo.Close()
				s, err := Open(repo, commit, Filter{})
				must(b, err)
				s.Close()
				return s.Dir
			}
			var dir string
			measureCPU(b, "cold", func() {
				cache, err := os.MkdirTemp(os.Getenv("HOME"), "")
				must(b, err)
				b.Setenv("XDG_CACHE_HOME", cache)
				dir = run(first)
			})
			if dir == "" {
				dir = run(first)
			}
			measureCPU(b, "warm", func() {
				first, second = second, first
				run(first)
			})
			measureCPU(b, "repair", func() {
				must(b, os.WriteFile(filepath.Join(dir, "junk"), nil, 0o600))
				run(first)
			})
		})
	}
}

// measureCPU runs a benchmark that also reports processor time, git's included.
func measureCPU(b *testing.B, name string, op func()) {
	used := func() (nanoseconds int64) {
		for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
			var u syscall.Rusage
			must(b, syscall.Getrusage(who, &u))
			nanoseconds += u.Utime.Nano() + u.Stime.Nano()
		}
		return nanoseconds
	}
	b.Run(name, func(b *testing.B) {
		start := used()
		for b.Loop() {
			op()
		}
		b.ReportMetric(float64(used()-start)/1e6/float64(b.N), "cpu-ms/op")
	})
}
