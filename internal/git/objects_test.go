package git_test

import (
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gitreview/internal/git"
	"gitreview/internal/gittest"
)

// blobs commits files of many sizes, and returns their contents by id.
func blobs(r *gittest.Repo) map[string]string {
	noise := make([]byte, 100<<10)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	byID := map[string]string{}
	for n, text := range []string{"", "a\n", strings.Repeat("line\n", 200_000), string(noise[:15<<10]), string(noise[:16<<10]), string(noise)} {
		name := strings.Repeat("f", n+1)
		r.Write(name, text)
		byID[r.Git("hash-object", "--no-filters", name)] = text
	}
	r.Commit("files")
	return byID
}

func TestLooseAndPackedObjectsReadAlike(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		r := gittest.New(t, "--object-format="+format)
		want := blobs(r)
		for _, storage := range []string{"loose", "packed"} {
			repo, err := git.Open(r.Dir)
			if err != nil {
				t.Fatal(err)
			}
			for id, text := range want {
				repo.Expect([]string{id, id, strings.Repeat("0", len(id))})
				for _, limit := range []int{3, len(text), len(text) + 1} {
					o, err := repo.ReadAtMost(id, int64(limit))
					if o != (git.Object{ID: id, Type: "blob", Size: int64(len(text)), Data: text[:min(limit, len(text))]}) || err != nil {
						t.Errorf("%s, %s, %d of %d bytes: got %d of %d, %v", format, storage, limit, len(text), len(o.Data), o.Size, err)
					}
				}
			}
			repo.Close()
			r.Git("gc", "-q")
		}
	}
}

func TestDamagedLooseObjectIsNeverContent(t *testing.T) {
	r := gittest.New(t)
	r.Write("f", strings.Repeat("some text\n", 50))
	id := r.Git("-c", "core.looseCompression=0", "hash-object", "-w", "f")
	file := filepath.Join(r.Dir, ".git", "objects", id[:2], id[2:])
	whole, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	for name, data := range map[string]string{
		"empty": "", "cut": string(whole[:len(whole)/2]), "altered": strings.Replace(string(whole), "some", "same", 1),
	} {
		if err := errors.Join(os.Remove(file), os.WriteFile(file, []byte(data), fs.ModePerm)); err != nil {
			t.Fatal(err)
		}
		repo, _ := git.Open(r.Dir)
		if o, err := repo.Read(id); err == nil {
			t.Errorf("%s: read %d bytes", name, len(o.Data))
		}
		repo.Close()
	}
}
