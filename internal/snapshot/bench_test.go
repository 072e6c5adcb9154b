//go:build unix

package snapshot

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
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
			caches := b.TempDir()
			b.Run("cold", func(b *testing.B) {
				for b.Loop() {
					cache, err := os.MkdirTemp(caches, "")
					must(b, err)
					b.Setenv("XDG_CACHE_HOME", cache)
					run(first)
				}
			})
			dir := run(first)
			b.Run("warm", func(b *testing.B) {
				for b.Loop() {
					first, second = second, first
					run(first)
				}
			})
			b.Run("repair", func(b *testing.B) {
				for b.Loop() {
					must(b, os.WriteFile(filepath.Join(dir, "junk"), nil, 0o600))
					run(first)
				}
			})
		})
	}
}
