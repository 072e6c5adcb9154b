//go:build unix

package snapshot

import (
	"encoding/hex"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gitreview/internal/git"
	"gitreview/internal/gittest"
)

// files maps paths to contents. A content that starts with "-> " is a link, and with "#!" an executable.
type files map[string]string

type fixture struct {
	*gittest.Repo
	t    testing.TB
	repo *git.Repo
}

func newFixture(t testing.TB, args ...string) fixture {
	r := gittest.New(t, args...)
	return fixture{r, t, openRepo(t, r.Dir)}
}

func openRepo(t testing.TB, dir string) *git.Repo {
	repo, err := git.Open(dir)
	must(t, err)
	t.Cleanup(repo.Close)
	return repo
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// object stores an object without git's checks.
func (f fixture) object(kind, data string) string {
	path := filepath.Join(f.t.TempDir(), "object")
	must(f.t, os.WriteFile(path, []byte(data), 0o600))
	return f.Git("hash-object", "-w", "--literally", "-t", kind, path)
}

// rawTree stores a tree of mode, name and id triples, whatever they hold.
func (f fixture) rawTree(triples ...string) string {
	var data strings.Builder
	for e := range slices.Chunk(triples, 3) {
		id, err := hex.DecodeString(e[2])
		must(f.t, err)
		data.WriteString(e[0] + " " + e[1] + "\x00" + string(id))
	}
	return f.object("tree", data.String())
}

// tree stores files as a tree.
func (f fixture) tree(content files) string {
	dir := f.t.TempDir()
	for name, text := range content {
		path := filepath.Join(dir, name)
		must(f.t, os.MkdirAll(filepath.Dir(path), 0o755))
		switch {
		case strings.HasPrefix(text, "-> "):
			must(f.t, os.Symlink(text[3:], path))
		case strings.HasPrefix(text, "#!"):
			must(f.t, os.WriteFile(path, []byte(text), 0o755))
		default:
			must(f.t, os.WriteFile(path, []byte(text), 0o644))
		}
	}
	f.Git("--work-tree", dir, "add", "--all", "--force")
	return f.Git("write-tree")
}

func (f fixture) open(tree string, filter Filter) *Snapshot {
	f.t.Helper()
	s, err := Open(f.repo, tree, filter)
	must(f.t, err)
	f.t.Cleanup(s.Close)
	return s
}

// expect opens a snapshot, compares it and closes it. It returns the directory.
func (f fixture) expect(tree string, filter Filter, want files) string {
	f.t.Helper()
	s := f.open(tree, filter)
	defer s.Close()
	holdsExactly(f.t, s.Dir, want)
	if !loadState(s.slot.dir).Seal.matches(s.Dir) {
		f.t.Fatal("the saved seal does not match the directory")
	}
	return s.Dir
}

func holdsExactly(t testing.TB, dir string, want files) {
	t.Helper()
	if got := read(t, dir); !maps.Equal(got, want) {
		t.Fatalf("snapshot holds\n%q\nwant\n%q", got, want)
	}
}

func read(t testing.TB, dir string) files {
	got := files{}
	must(t, filepath.WalkDir(dir, func(path string, e fs.DirEntry, err error) error {
		must(t, err)
		name := strings.TrimPrefix(path, dir+"/")
		switch {
		case e.IsDir():
			if entries, _ := os.ReadDir(path); len(entries) == 0 && path != dir {
				got[name] = "empty folder"
			}
		case e.Type() == fs.ModeSymlink:
			target, _ := os.Readlink(path)
			got[name] = "-> " + target
		case e.Type().IsRegular():
			data, _ := os.ReadFile(path)
			got[name] = string(data)
			if info, _ := e.Info(); (info.Mode()&0o100 != 0) != strings.HasPrefix(got[name], "#!") {
				got[name] += " with the wrong mode"
			}
		default:
			got[name] = "special file"
		}
		return nil
	}))
	return got
}

func omit(prefix string) Filter {
	return Filter{Key: prefix, Omit: func(path string) bool { return strings.HasPrefix(path, prefix) }}
}
