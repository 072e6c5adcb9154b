//go:build unix && external

package hooks

import (
	"os"
	"path/filepath"
	"testing"
)

// formatter upper-cases the files that it is given.
const formatter = shebang + `for f; do tr a-z A-Z <"$f" >"$f.tmp" && mv "$f.tmp" "$f"; done` + "\n"

const frameworkFormatter = `repos:
-   repo: local
    hooks:
    -   id: format
        name: format
        entry: ./format
        language: system
        files: \.txt$
ci:
    autofix_prs: false
`

// setUp is a real manager that runs the formatter on staged text files.
type setUp struct {
	name, file, config, install string
	restages                    bool
}

func setUps() []setUp {
	const lefthookEntry = "      glob: '*.txt'\n      run: ./format {staged_files}\n      stage_fixed: true\n"
	return []setUp{
		{"husky", ".lintstagedrc.json", `{"*.txt": "./format"}`, "husky; echo lint-staged >.husky/pre-commit", true},
		{"lefthook", "lefthook.yml", "pre-commit:\n  commands:\n    tidy:\n" + lefthookEntry, "lefthook install", true},
		{"lefthook", ".lefthook.yaml", "pre-commit:\n  jobs:\n    - name: tidy\n" + lefthookEntry, "lefthook install", true},
		{"lefthook", "lefthook.toml", "[pre-commit.commands.tidy]\nglob = '*.txt'\nrun = './format {staged_files}'\nstage_fixed = true\n", "lefthook install", true},
		{"pre-commit", frameworkConfig, frameworkFormatter, "pre-commit install", false},
	}
}

// managed returns a repository under a manager, to which the lines that Install printed have been added.
func managed(t *testing.T, s setUp) fixture {
	f := newFixture(t)
	f.addToPath()
	f.script("format", formatter)
	f.Write(s.file, s.config)
	f.sh(s.install)
	if status := f.status(s.name); status.Own != s.name {
		t.Errorf("got %+v", status)
	}
	f.follow(f.refusal())
	f.status("")
	f.install("present present")
	f.Commit("set up")
	return f
}

func TestThePrintedLinesRunTheGateAfterTheFormatter(t *testing.T) {
	for _, s := range setUps() {
		t.Run(s.file, func(t *testing.T) {
			f := managed(t, s)
			f.standIn(`echo "$2 $(git show :a.txt)${3:+ $(cat "$3")}" >>"$LOG"; [ "$2" != "${REFUSE-}" ]`)
			f.Write("a.txt", "text\n")
			f.Git("add", "a.txt")
			if !s.restages {
				f.commit(false, "pre-commit text")
				f.Git("add", "a.txt")
			}
			t.Setenv("REFUSE", preCommit)
			f.commit(false, "pre-commit TEXT")
			t.Setenv("REFUSE", commitMsg)
			f.commit(false, "pre-commit TEXT", "commit-msg TEXT message")
			t.Setenv("REFUSE", "")
			f.commit(true, "pre-commit TEXT", "commit-msg TEXT message")
			f.uninstall("left left")
		})
	}
}

func TestHuskyIsNotLiveInANewWorktree(t *testing.T) {
	linked := managed(t, setUps()[0]).worktree()
	linked.commit(true)
	linked.status("npx husky")
	linked.sh("husky")
	linked.status("")
	t.Setenv("HUSKY", "0")
	linked.status("HUSKY=0")
}

func TestAManagerInstalledOverTheShims(t *testing.T) {
	for _, s := range setUps() {
		t.Run(s.file, func(t *testing.T) {
			f := newFixture(t)
			f.install("installed installed")
			f.Write(s.file, s.config)
			f.sh(s.install)
			f.status(s.name)
			if e := f.refusal(); e.Manager != s.name {
				t.Errorf("got %+v", e)
			}
			f.uninstall("removed removed")
		})
	}
}

func TestThePreCommitManifest(t *testing.T) {
	manifest, err := os.ReadFile(filepath.Join("..", ".pre-commit-hooks.yaml"))
	must(t, err)
	source := newFixture(t)
	source.Write(".pre-commit-hooks.yaml", string(manifest))
	rev := source.Commit("manifest")

	f := newFixture(t)
	f.addToPath()
	f.Write(frameworkConfig, "repos:\n- repo: "+source.Dir+"\n  rev: '"+rev+"'\n  hooks:\n  - id: git-review\n  - id: git-review-commit-msg\n")
	f.Commit("set up")
	f.sh("pre-commit install")
	f.status("pre-commit install --hook-type commit-msg")
	f.follow(f.refusal())
	f.status("")
	f.commit(true, gate1, gate2)
	t.Setenv("REFUSE", preCommit)
	f.commit(false, gate1)
}
