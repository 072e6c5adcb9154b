//go:build unix

package snapshot

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"gitreview/internal/fault"
	"gitreview/internal/git"
)

func TestHoldsTheBlobsByteForByte(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		f := newFixture(t, "--object-format="+format)
		want := files{
			"a.txt": "$Id$\none\n", "crlf": "a\r\nb", "empty": "", "bin/run": "#!/bin/sh\n", "binary": "\x00\xff\n",
			"a b/-c\n\"d\"\\e": "odd", "é/...": "dots", ".env.example": "KEY=",
		}
		if runtime.GOOS == "linux" {
			want["latin\xe9"], want["link\xe9"], want["A.txt"] = "bytes", "-> latin\xe9", "upper"
		}
		want[".gitattributes"] = "*.txt eol=crlf ident export-ignore filter=broken\n"
		tree := f.tree(want)
		f.Git("config", "filter.broken.smudge", "false")
		f.Git("config", "filter.broken.required", "true")
		f.Write("a.txt", "unstaged")
		f.expect(tree, Filter{}, want)
		want["new"] = "x"
		f.Git("config", "--remove-section", "filter.broken")
		f.expect(f.tree(want), Filter{}, want)
	}
}

func TestLeavesOutAgentConfiguration(t *testing.T) {
	f := newFixture(t)
	content := files{"src/main.go": "code", "docs/claude.txt": "prose", "rules": "-> AGENTS.md"}
	for _, path := range []string{
		".claude/settings.json", "a/b/.codex/config.toml", ".opencode/plugins/x.js", "opencode.json", ".omp/tools/x.ts", ".pi/SYSTEM.md",
		"x/.Gemini/settings.json", ".cursor/rules/a", ".agents/skills/a", ".mcp.json", "bunfig.toml", ".env", "web/.env.local",
		"AGENTS.md", "src/claude.MD", "GEMINI.md.", ".github/copilot-instructions.md", ".clau\u200cde/x", "AGENTſ.md ",
	} {
		if content[path] = "x"; !AgentConfig(path) {
			t.Errorf("AgentConfig(%q) = false", path)
		}
	}
	f.expect(f.tree(content), Filter{}, files{"src/main.go": "code", "docs/claude.txt": "prose"})
	for _, path := range []string{"", "environment", ".env.sample", "agents/main.go", "pi/x", ".github/workflows/ci.yml"} {
		if AgentConfig(path) {
			t.Errorf("AgentConfig(%q) = true", path)
		}
	}
}

func TestKeepsOnlyLinksThatStayInside(t *testing.T) {
	f := newFixture(t)
	safe := files{"d/e/f": "x", "file": "-> d/e/f", "chain": "-> file", "dir": "-> d/e", "d/up": "-> ..", "through": "-> dir/../e/f"}
	content := files{
		"secret/key": "k", "to-omitted": "-> secret/key", "to-omitted-dir": "-> secret", "absolute": "-> " + f.Dir, "out": "-> ..",
		"to-out": "-> out", "sneaky": "-> d/up/../lock", "loop": "-> loop", "only/link": "-> missing", "a-to-emptied": "-> only",
	}
	for name, text := range safe {
		content[name] = text
	}
	f.expect(f.tree(content), omit("secret/"), safe)
}

func TestALinkIsJudgedAgainWhenItsWayChanges(t *testing.T) {
	f := newFixture(t)
	inside := files{"d/e/f": "x", "hop": "-> d/e", "link": "-> hop/.."}
	outside := files{"d/e/f": "x", "hop": "-> .", "link": "-> hop/.."}
	f.expect(f.tree(inside), Filter{}, inside)
	f.expect(f.tree(outside), Filter{}, files{"d/e/f": "x", "hop": "-> ."})
	f.expect(f.tree(inside), Filter{}, inside)
}

func TestFollowsTheFilter(t *testing.T) {
	f := newFixture(t)
	all := files{"a/1": "1", "b/2": "2", "link": "-> b/2"}
	tree := f.tree(all)
	f.expect(tree, Filter{}, all)
	f.expect(tree, omit("b/"), files{"a/1": "1"})
	f.expect(tree, omit("a/"), files{"b/2": "2", "link": "-> b/2"})
	f.expect(tree, Filter{}, all)
}

func TestMalformedTreesStayInside(t *testing.T) {
	f := newFixture(t)
	outside := t.TempDir()
	blob := f.object("blob", "x")
	dir := f.rawTree(git.ModeFile, "config", blob)
	triples := []string{
		git.ModeSymlink, "twice", f.object("blob", outside), git.ModeDir, "twice", dir,
		git.ModeFile, "a/../../escape", blob, git.ModeFile, outside + "/escape", blob, git.ModeFile, strings.Repeat("n", 300), blob,
		git.ModeSubmodule, "module", strings.Repeat("1", 40), git.ModeDir, "empty", f.rawTree(), "100600", "ok", blob,
		git.ModeSymlink, "nul", f.object("blob", "ok\x00"), git.ModeSymlink, "blank", f.object("blob", ""),
	}
	for _, name := range []string{"..", ".", "", ".git", ".GIT", ".git. ", "GIT~1", ".g\u200cit"} {
		triples = append(triples, git.ModeDir, name, dir)
	}
	malformed, plain := f.rawTree(triples...), f.rawTree(git.ModeFile, "twice", blob)
	for range 2 {
		f.expect(malformed, Filter{}, files{"ok": "x", "twice/config": "x"})
		f.expect(plain, Filter{}, files{"twice": "x"})
	}
	holdsExactly(t, outside, files{})
}

// A file system that ignores case sees the same name twice, as this test does.
func TestNamesThatClashShowNoWrongContent(t *testing.T) {
	d := newDisk(t.TempDir(), seal{})
	for _, name := range []string{"dir/readme", "dir/readme", "a", "a/b", "c/d", "c"} {
		must(t, d.write(name, git.Entry{Mode: git.ModeFile}, strings.NewReader(name)))
	}
	must(t, d.dropClashes())
	holdsExactly(t, d.root, files{"a/b": "a/b", "c/d": "c/d"})
	if !d.lossy {
		t.Error("the snapshot is not marked for a rebuild")
	}
}

func TestAMissingObjectIsAnError(t *testing.T) {
	f := newFixture(t)
	good := files{"a": "1"}
	f.expect(f.tree(good), Filter{}, good)
	absent := strings.Repeat("1", 40)
	for _, tree := range []string{absent, f.rawTree(git.ModeFile, "a", absent), f.rawTree(git.ModeDir, "a", absent), f.rawTree(git.ModeFile, "a", f.tree(good))} {
		if _, err := Open(f.repo, tree, Filter{}); err == nil || fault.KindOf(err) != fault.Undecided {
			t.Errorf("Open(%s) = %v", tree, err)
		}
	}
	f.expect(f.tree(good), Filter{}, good)
}

func TestALargeBlobIsStreamed(t *testing.T) {
	const size = 32 << 20
	f := newFixture(t)
	tree := f.tree(files{"big": strings.Repeat("x", size)})
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	s := f.open(tree, Filter{})
	runtime.ReadMemStats(&after)
	info, err := os.Stat(filepath.Join(s.Dir, "big"))
	must(t, err)
	if used := after.TotalAlloc - before.TotalAlloc; info.Size() != size || used > size/16 {
		t.Errorf("wrote %d bytes, and allocated %d", info.Size(), used)
	}
}

func TestKindsOfClone(t *testing.T) {
	want := files{"top": "1", "a/x": "2", "a/y": "3", "b/z": "4"}
	for _, flags := range []string{"--bare", "--sparse", "--depth=1", "--no-checkout --filter=blob:none", "--sparse --filter=blob:none", "--bare --filter=tree:0"} {
		t.Run(flags, func(t *testing.T) {
			f := newFixture(t)
			f.Git("config", "uploadpack.allowFilter", "true")
			f.tree(want)
			f.Git("commit", "-qm", "files")
			clone := filepath.Join(t.TempDir(), "clone")
			f.Git(append(strings.Fields("clone -q "+flags), "file://"+f.Dir, clone)...)
			f.repo = openRepo(t, clone)
			f.Git("-C", clone, "ls-tree", "-r", "HEAD")
			trace := filepath.Join(t.TempDir(), "trace")
			t.Setenv("GIT_TRACE", trace)
			f.expect("HEAD", Filter{}, want)
			must(t, os.RemoveAll(filepath.Join(os.Getenv("HOME"), ".cache")))
			f.expect("HEAD", Filter{}, want)
			log, _ := os.ReadFile(trace)
			if got, want := strings.Count(string(log), "built-in: git fetch"), strings.Count(flags, "--filter"); got != want {
				t.Errorf("%d fetches, want %d", got, want)
			}
		})
	}
}

func TestFromASubdirectory(t *testing.T) {
	f := newFixture(t)
	f.Write("top", "1")
	f.Write("sub/file", "2")
	commit := f.Commit("files")
	f.repo = openRepo(t, filepath.Join(f.Dir, "sub"))
	f.expect(commit, Filter{}, files{"top": "1", "sub/file": "2"})
}
