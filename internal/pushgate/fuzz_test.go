package pushgate

import (
	"strings"
	"testing"

	"gitreview/internal/gittest"
	"gitreview/internal/subject"
)

// FuzzInput checks that no other line of the hook's input hides a commit that is being pushed.
func FuzzInput(f *testing.F) {
	f.Add("(delete) 0000 refs/heads/old HEAD\nHEAD@{1 day ago} HEAD refs/notes/git-review 0000")
	f.Add("a HEAD^{tree} refs/tags/t 0\r\n")
	r := gittest.New(f)
	head := r.Commit("start")
	w, err := subject.Open(r.Dir, "")
	if err != nil {
		f.Fatal(err)
	}
	f.Cleanup(w.Close)
	f.Fuzz(func(t *testing.T, others string) {
		sending, _, err := commits(w, strings.TrimSuffix(others, "\n")+"\nmain "+head+" refs/heads/main 0\n")
		if err == nil && sending["refs/heads/main"] != head {
			t.Errorf("it sends %v", sending)
		}
	})
}
