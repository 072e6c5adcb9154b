package git_test

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"gitreview/internal/git"
	"gitreview/internal/gittest"
)

// FuzzWhatGitPrints has real git print a name and a text, and wants them back from each reader of its output.
func FuzzWhatGitPrints(f *testing.F) {
	f.Add("plain", "text")
	f.Add(":100644 a\tb\n\"-é", "tree 0\n\nparent 1\r\n\x00 blob 3\n")
	f.Fuzz(func(t *testing.T, name, text string) {
		r := gittest.New(t)
		name = "d/" + name
		if r.Write("d/x", "first"); strings.Count(name, "/") > 1 || name == "d/x" || os.WriteFile(r.Dir+"/"+name, []byte(text), 0o644) != nil {
			return // not a name on this system
		}
		message := strings.ReplaceAll(text, "\x00", "") + "\n"
		r.Write(".git/message", message)
		if _, err := r.Try("add", "--all"); err != nil || strings.HasPrefix(strings.ToLower(name), "d/.git") {
			return // nor to git
		}
		r.Git("commit", "-q", "--cleanup=verbatim", "--allow-empty-message", "-F", filepath.Join(".git", "message"))
		repo := git.At(r.Dir)
		defer repo.Close()

		commits, err := repo.Log("HEAD")
		if err != nil || len(commits) != 1 || len(commits[0].Parents) > 0 || utf8.ValidString(message) && len(commits[0].Message) < len(message) {
			t.Fatalf("log: %+v, %v", commits, err)
		}
		entry, err := repo.Entry(commits[0].ID, name)
		if err != nil || entry.ID != git.Hash(false, "blob", text) {
			t.Fatalf("entry: %+v, %v", entry, err)
		}
		if changes, err := repo.ChangesOf(commits); err != nil || !slices.Contains(changes[commits[0].ID], git.Change{Path: name, New: entry}) {
			t.Errorf("changes: %+v, %v", changes, err)
		}
		err = repo.EachBlob([]string{entry.ID, entry.ID}, func(_ int, content io.Reader) error {
			data, err := io.ReadAll(content)
			if blob, _ := repo.Blob(entry.ID); string(data) != text || blob != text {
				t.Errorf("blob: %q and %q", data, blob)
			}
			return err
		})
		if err != nil {
			t.Error(err)
		}
		r.Git("--literal-pathspecs", "mv", "--", name, "moved")
		if moves, err := repo.Renames(commits[0].ID, git.Index); err != nil || len(moves) > 0 && moves[0].From != name {
			t.Errorf("renames: %+v, %v", moves, err)
		}
		if paths, err := repo.Uncommitted(); err != nil || !slices.Equal(paths, []string{name, "moved"}) {
			t.Errorf("uncommitted: %q, %v", paths, err)
		}
	})
}
