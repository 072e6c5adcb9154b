//go:build unix

package snapshot

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"gitreview/internal/config"
	"gitreview/internal/proc"
)

func TestAnUpdateEqualsAFreshSnapshot(t *testing.T) {
	f := newFixture(t)
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	content := files{}
	for range 40 {
		for range 3 {
			name := pick("", "a/", "a/b/", "b/", "no/") + pick("a", "b", "c")
			maps.DeleteFunc(content, func(other, _ string) bool {
				return strings.HasPrefix(other+"/", name+"/") || strings.HasPrefix(name, other+"/")
			})
			if text := pick("", "1", "2", "#!", "-> a", "-> ../b", "-> b/c", "-> ..", "-> c/../no/a"); text != "" {
				content[name] = text
			}
		}
		tree := f.tree(content)
		t.Setenv("XDG_CACHE_HOME", t.TempDir())
		fresh := read(t, f.open(tree, omit("no/")).Dir)
		t.Setenv("XDG_CACHE_HOME", "")
		f.expect(tree, omit("no/"), fresh)
	}
}

func TestAnUpdateLooksOnlyAtTheDifference(t *testing.T) {
	f := newFixture(t)
	var asked []string
	filter := Filter{Omit: func(path string) bool { asked = append(asked, path); return false }}
	content := files{"a/1": "1", "a/2": "2", "b/3": "3", "link": "-> a/1"}
	first := f.expect(f.tree(content), filter, content)
	content["a/1"], asked = "changed", nil
	if second := f.expect(f.tree(content), filter, content); first != second || len(asked) != 1 {
		t.Errorf("moved from %s to %s, and looked at %q", first, second, asked)
	}
}

func TestRepairsWhatARunLeftBehind(t *testing.T) {
	for _, damage := range []string{
		"chmod u+w a/1; printf x >a/1; chmod u-w a/1",
		"sleep 0.02; cp -p a/1 ../old; chmod u+w a/1; printf x >a/1; chmod u-w a/1; touch -r ../old a/1",
		"rm -f a/1", "rm -rf a", "echo x >a/new; echo x >../CLAUDE.md", "mkdir -p x/y .git", "chmod +x a/1", "chmod 0 a .", "mkfifo pipe",
		"mv a t; mv b a; mv t b", `rm -rf a; ln -s "$OUTSIDE" a`, `rm link; ln -s "$OUTSIDE" link`, `d=$PWD; cd ..; rm -rf "$d"; ln -s "$OUTSIDE" "$d"`,
		"rm ../state.json; rm -f b/1; : >b/1", "echo { >../state.json", "rm ../state.json; mkdir ../state.json", `rm -rf "$HOME/.cache"`,
	} {
		t.Run(damage, func(t *testing.T) {
			f := newFixture(t)
			outside := t.TempDir()
			t.Setenv("OUTSIDE", outside)
			must(t, os.WriteFile(filepath.Join(outside, "1"), []byte("mine"), 0o600))
			content := files{"a/1": "a", "b/1": "b", "link": "-> a/1"}
			tree := f.tree(content)
			for range 2 { // once for the same tree, and once for another
				s := f.open(tree, Filter{})
				must(t, proc.Run(t.Context(), proc.Command{Argv: []string{"sh", "-ec", damage}, Dir: s.Dir}))
				s.Close()
				dir := f.expect(f.tree(content), Filter{}, content)
				if beside, _ := os.ReadDir(filepath.Dir(dir)); len(beside) != 3 {
					t.Errorf("the slot holds %v", beside)
				}
				content["c"] = "c"
			}
			holdsExactly(t, outside, files{"1": "mine"})
		})
	}
}

func TestTheOldTreeMayBeGone(t *testing.T) {
	f := newFixture(t)
	f.open(f.tree(files{"a": "1"}), Filter{}).Close()
	next := f.tree(files{"b": "2"})
	f.Git("prune", "--expire=now")
	f.repo = openRepo(t, f.Dir)
	f.expect(next, Filter{}, files{"b": "2"})
}

func TestParallelRunsDoNotMeet(t *testing.T) {
	f := newFixture(t)
	var trees []string
	for i := range 2 * cacheLimits.slots {
		trees = append(trees, f.tree(files{"n": fmt.Sprint(i)}))
	}
	var runs sync.WaitGroup
	for i, tree := range trees {
		runs.Go(func() {
			for range 4 {
				s, err := Open(f.repo, tree, Filter{})
				if err != nil {
					t.Error(err)
					return
				}
				time.Sleep(time.Millisecond)
				if data, err := os.ReadFile(filepath.Join(s.Dir, "n")); string(data) != fmt.Sprint(i) {
					t.Errorf("run %d read %q, %v", i, data, err)
				}
				s.Close()
			}
		})
	}
	runs.Wait()
}

func TestDeletingTheCacheNeverShowsARunAnotherTree(t *testing.T) {
	f := newFixture(t)
	first := f.open(f.tree(files{"a": "1"}), Filter{})
	must(t, os.RemoveAll(config.CacheDir()))
	if second := f.open(f.tree(files{"a": "2"}), Filter{}); second.Dir == first.Dir {
		t.Errorf("both runs use %s", first.Dir)
	}
}

func TestPrune(t *testing.T) {
	roomy := limits{slots: 9, bytes: 1 << 30, age: 99 * time.Hour}
	for _, c := range []struct {
		limit limits
		want  string
	}{
		{roomy, "01234"},
		{limits{3, roomy.bytes, roomy.age}, "0124"},
		{limits{roomy.slots, 2 * (blockSize + 1), roomy.age}, "014"},
		{limits{roomy.slots, roomy.bytes, time.Minute}, "04"},
	} {
		f := newFixture(t)
		tree := f.tree(files{"a": "1"})
		var all []*Snapshot
		for i := range 5 {
			all = append(all, f.open(tree, Filter{}))
			must(t, os.Chtimes(all[i].slot.lock.Path(), time.Time{}, time.Now().Add(-time.Duration(i)*time.Hour)))
		}
		for _, s := range all[1:4] {
			s.Close()
		}
		prune(all[0].slot, c.limit)
		got := ""
		for i, s := range all {
			if hasEntry(filepath.Dir(s.Dir)) {
				got += fmt.Sprint(i)
			}
		}
		if got != c.want {
			t.Errorf("%+v left slots %s, want %s", c.limit, got, c.want)
		}
	}
}

func TestFallsBackToTheTemporaryDirectory(t *testing.T) {
	f := newFixture(t)
	tree := f.tree(files{"a": "1"})
	temp, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	t.Setenv("TMPDIR", temp)
	must(t, os.Symlink(f.Dir, filepath.Join(temp, "alias")))
	for _, cache := range []string{os.DevNull, filepath.Join(f.Dir, "cache"), filepath.Join(f.Dir, ".git"), filepath.Join(temp, "alias", "cache")} {
		t.Setenv("XDG_CACHE_HOME", cache)
		dir := f.expect(tree, Filter{}, files{"a": "1"})
		info, err := os.Stat(filepath.Join(dir, "..", ".."))
		must(t, err)
		if !strings.HasPrefix(dir, filepath.Join(temp, "git-review-")) || info.Mode().Perm() != 0o700 || hasEntry(config.CacheDir()) {
			t.Errorf("with the cache in %s, got %s under a folder of mode %v", cache, dir, info.Mode())
		}
	}
	t.Setenv("TMPDIR", f.Dir)
	if _, err := Open(f.repo, tree, Filter{}); err == nil || !strings.Contains(err.Error(), "XDG_CACHE_HOME") {
		t.Errorf("with no place outside the repository: %v", err)
	}
}
