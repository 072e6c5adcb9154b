package main

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"
	"github.com/rogpeppe/go-internal/testscript"
	"github.com/rogpeppe/go-internal/txtar"

	"gitreview/internal/doctest"
	"gitreview/internal/qa/suite"
)

// TestDocs runs every line of the docs' fenced blocks that calls git-review. A page's script in testdata/docs, or else
// default.txtar, prepares the ground and says how each line must exit; a line that it never runs fails it.
func TestDocs(t *testing.T) {
	blocks, _ := doctest.Read(t, "../..")
	pages := map[string][]doctest.Example{}
	for _, block := range blocks {
		if commands := block.Commands(); commands != nil {
			pages[block.Page] = append(pages[block.Page], commands...)
		}
	}
	dir := t.TempDir()
	for page := range pages {
		script, err := txtar.ParseFile("../../testdata/docs/" + page + ".txtar")
		if errors.Is(err, fs.ErrNotExist) {
			script, err = txtar.ParseFile("../../testdata/docs/default.txtar")
		}
		if err == nil {
			script.Comment = append(script.Comment, "all-shown\n"...)
			err = os.WriteFile(filepath.Join(dir, page+".txtar"), txtar.Format(script), 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	scripts, _ := os.ReadDir("../../testdata/docs")
	for _, script := range scripts {
		if page := strings.TrimSuffix(script.Name(), ".txtar"); page != "default" && pages[page] == nil {
			t.Errorf("%s.md shows no command; delete testdata/docs/%s", page, script.Name())
		}
	}

	commands := maps.Clone(scriptCommands)
	commands["shown"], commands["take"], commands["fill"], commands["all-shown"] = shown, take, fill, allShown
	testscript.Run(t, testscript.Params{Dir: dir, Cmds: commands, Setup: func(env *testscript.Env) error {
		env.Values[pageKey{}] = &page{lines: pages[strings.TrimPrefix(filepath.Base(env.WorkDir), "script-")]}
		env.Setenv("PATH", filepath.Join(env.WorkDir, "bin")+string(os.PathListSeparator)+env.Getenv("PATH"))
		env.Setenv("BROWSER", "true")
		startMock(env)
		return errors.Join(setUp(env), withForge(nil)(env))
	}})
}

type pageKey struct{}

// page is the lines that a script must run.
type page struct {
	lines []doctest.Example
	fills []string // pairs of a placeholder and its value
}

func pageOf(ts *testscript.TestScript) *page {
	p := ts.Value(pageKey{}).(*page)
	if len(p.lines) == 0 {
		ts.Fatalf("the script has no page")
	}
	return p
}

// mark is the file that a line leaves once it has run.
func mark(ts *testscript.TestScript, line doctest.Example) string {
	return filepath.Join(ts.Getenv("WORK"), fmt.Sprint("ran-", line.Line))
}

// pending returns the lines that match a pattern and have not run. There must be one.
func pending(ts *testscript.TestScript, pattern string) (lines []doctest.Example) {
	if lines = unrun(ts, pattern); lines == nil {
		ts.Fatalf("the page has no line left that matches %s; bring its script in testdata/docs up to date", pattern)
	}
	return lines
}

func unrun(ts *testscript.TestScript, pattern string) (lines []doctest.Example) {
	for _, line := range pageOf(ts).lines {
		if _, err := os.Stat(mark(ts, line)); err != nil && regexp.MustCompile(pattern).MatchString(line.Text) {
			lines = append(lines, line)
		}
	}
	return lines
}

// shellLine is a line with its placeholders filled, which leaves its mark.
func shellLine(ts *testscript.TestScript, line doctest.Example) string {
	return fmt.Sprintf(": >'%s'\n%s", mark(ts, line), strings.NewReplacer(pageOf(ts).fills...).Replace(line.Text))
}

// shown EXIT PATTERN runs, in the page's order, the lines that match and have not run.
func shown(ts *testscript.TestScript, _ bool, args []string) {
	for _, line := range pending(ts, args[1]) {
		ts.Logf("%v: %s", line, line.Text)
		exits(ts, false, []string{args[0], "sh", "-c", shellLine(ts, line)})
	}
}

// take PATTERN puts the first such line in $LINE, for the script to run in some other way.
func take(ts *testscript.TestScript, _ bool, args []string) {
	ts.Setenv("LINE", shellLine(ts, pending(ts, args[0])[0]))
}

// fill TEXT VALUE replaces a placeholder in the lines that run from now on.
func fill(ts *testscript.TestScript, _ bool, args []string) {
	p := pageOf(ts)
	p.fills = append([]string{args[0], args[1]}, p.fills...)
}

func allShown(ts *testscript.TestScript, _ bool, _ []string) {
	for _, line := range unrun(ts, ".") {
		ts.Fatalf("%v: no test runs %q; run it from testdata/docs/%s.txtar", line, line.Text, line.Page)
	}
}

// TestSettingsInDocs has the program load each TOML block: as a qa.toml or a visual check if it shows that, as a repository's
// policy if it holds nothing else, and otherwise as the user's settings.
func TestSettingsInDocs(t *testing.T) {
	blocks, _ := doctest.Read(t, "../..")
	var script txtar.Archive
	script.Comment = []byte("repo\nmkdir .review\n")
	for _, block := range blocks {
		if block.Language != "toml" {
			continue
		}
		var keys map[string]any
		if _, err := toml.Decode(block.Text, &keys); err != nil {
			t.Errorf("%v: %v", block, err)
		}
		if keys["sut"] != nil {
			if _, err := suite.ParseSetup(block.String(), []byte(block.Text), ""); err != nil {
				t.Error(err)
			}
			continue
		}
		name := fmt.Sprintf("%s-%d.toml", block.Page, block.Line)
		script.Files = append(script.Files, txtar.File{Name: name, Data: []byte(block.Text)})
		delete(keys, "gate")
		if delete(keys, "review"); strings.HasPrefix(block.Text, "# .review/visual/") {
			script.Comment = fmt.Appendf(script.Comment, "# %v\nmkdir .review/visual\ncp $WORK/%s .review/visual\ngit review visual trust %[2]s\n", block, name)
		} else if len(keys) == 0 {
			script.Comment = fmt.Appendf(script.Comment, "# %v\ncp $WORK/%s .review/config.toml\nsh 'git add .; git commit -qm policy --allow-empty'\ngit review config\n", block, name)
		} else {
			script.Comment = fmt.Appendf(script.Comment, "# %v\ncp $WORK/%s $CONFIG\ngit review config\n", block, name)
		}
	}
	file := filepath.Join(t.TempDir(), "settings.txtar")
	if err := os.WriteFile(file, txtar.Format(&script), 0o600); err != nil || len(script.Files) == 0 {
		t.Fatalf("%d blocks: %v", len(script.Files), err)
	}
	testscript.Run(t, testscript.Params{Files: []string{file}, Cmds: scriptCommands, Setup: setUp})
}
