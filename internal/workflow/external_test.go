//go:build external

package workflow

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"gitreview/internal/gittest"
)

// TestActionlint checks the workflow that we write, those in the docs, the one that releases, and the action.
func TestActionlint(t *testing.T) {
	read := func(name string) string {
		data, err := os.ReadFile("../../" + name)
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	repo := gittest.New(t)
	if _, err := Install(repo.Dir, "acme/git-review@v1", ""); err != nil {
		t.Fatal(err)
	}
	examples := regexp.MustCompile("(?s)```yaml\n(name:.*?)```").FindAllStringSubmatch(read("docs/ci.md"), -1)
	if len(examples) == 0 {
		t.Fatal("the docs have no workflow")
	}
	for i, example := range examples {
		repo.Write(fmt.Sprintf(".github/workflows/docs%d.yml", i), example[1])
	}
	repo.Write(".github/workflows/release.yml", read(".github/workflows/release.yml"))
	// actionlint reads an action's metadata where a workflow uses it, but not its steps, so those become a job too.
	const job = "on: push\njobs:\n  job:\n    runs-on: ubuntu-latest\n    steps:\n    - uses: ./action\n"
	_, steps, _ := strings.Cut(read("action.yml"), "  steps:\n")
	repo.Write("action/action.yml", read("action.yml"))
	repo.Write(".github/workflows/action.yml", job+steps)
	lint := exec.CommandContext(t.Context(), "actionlint")
	lint.Dir = repo.Dir
	if out, err := lint.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}
