package api

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"gitreview/backends"
)

func plant(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestTools(t *testing.T) {
	dir := plant(t, map[string]string{
		"a.go": "\ufeffone\r\ntwo\r\nthree", "sub/b.txt": "two\n", "sub/c.bin": "two\x00", "empty": "",
		"conf": "token = hunter2\n", "huge": strings.Repeat("x", maxFile+1), "wide": strings.Repeat("é", maxLine),
	})
	req := backends.Request{Dir: dir, Mask: func(_, text string) string { return strings.ReplaceAll(text, "hunter2", "***") }}
	const unsearched = "[files too large or unreadable, and not searched: 1]\n"
	for _, c := range []struct{ tool, args, want string }{
		{"read", `{"path":"./a.go"}`, "1\tone\n2\ttwo\n3\tthree\n"},
		{"read", fmt.Sprintf(`{"path":%q}`, filepath.Join(dir, "sub", "b.txt")), "1\ttwo\n"},
		{"read", `{"path":"a.go","offset":"2","limit":1}`, "2\ttwo\n[cut here: the file has 3 lines; read on with offset 3]\n"},
		{"read", `{"path":"a.go","offset":9}`, "[the file has 3 lines]\n"},
		{"read", `{"path":"empty"}`, "[the file has 0 lines]\n"},
		{"read", `{"path":"wide"}`, "1\t" + strings.Repeat("é", maxLine/2-1) + " [line cut]\n"},
		{"read", `{"path":"conf"}`, "1\ttoken = ***\n"},
		{"read", `{"path":"sub"}`, "error: sub is not a regular file"},
		{"read", `{"path":"sub/c.bin"}`, "error: this is a binary file"},
		{"read", `{"path":"huge"}`, "error: huge is over the limit of 8 MiB"},
		{"grep", `{"pattern":"^two$"}`, "a.go:2:two\nsub/b.txt:1:two\n" + unsearched},
		{"grep", `{"pattern":"two","glob":"*.txt"}`, "sub/b.txt:1:two\n"},
		{"grep", `{"pattern":"token","path":"conf"}`, "conf:1:token = ***\n"},
		{"grep", `{"pattern":"= hun","path":"conf"}`, "[nothing]"},
		{"list", ``, "a.go\nconf\nempty\nhuge\nsub/\nwide\n"},
		{"list", `{"path":"a.go"}`, "error: a.go is not a directory"},
		{"write", `{"path":"a.go"}`, `error: there is no tool "write"; the tools are read, grep and list`},
	} {
		if got := runTool(t.Context(), req, toolCall{name: c.tool, args: c.args}, maxResult); got != c.want {
			t.Errorf("%s %s: got %q; want %q", c.tool, c.args, got, c.want)
		}
	}
}

func TestToolsStayInTheTree(t *testing.T) {
	outer := plant(t, map[string]string{"private": "private", "tree/.git/config": "private", "tree/a": "a"})
	req := backends.Request{Dir: filepath.Join(outer, "tree")}
	if runtime.GOOS != "windows" { // where making a link takes a privilege
		if err := errors.Join(os.Symlink("../private", filepath.Join(req.Dir, "file")), os.Symlink(outer, filepath.Join(req.Dir, "dir")),
			os.Symlink(".git", filepath.Join(req.Dir, "alias"))); err != nil {
			t.Fatal(err)
		}
	}
	for _, path := range []string{"", "..", "../private", "a/../../private", outer, filepath.Join(outer, "private"), "file", "dir", "dir/private", ".git", ".GIT/config", "alias", "alias/config"} {
		for _, tool := range []string{"read", "grep", "list"} {
			got := runTool(t.Context(), req, toolCall{name: tool, args: fmt.Sprintf(`{"path":%q,"pattern":"."}`, path)}, maxResult)
			if !strings.HasPrefix(got, "error: ") && (path != "" || strings.Contains(got, "private")) {
				t.Errorf("%s %q gave %q", tool, path, got)
			}
		}
	}
}

func TestCappedOutputSaysSo(t *testing.T) {
	files := map[string]string{"long": strings.Repeat("line\n", 1000)}
	for i := range 20 {
		files[fmt.Sprint(i, strings.Repeat("n", 60))] = ""
	}
	req := backends.Request{Dir: plant(t, files)}
	for tool, args := range map[string]string{"read": `{"path":"long"}`, "grep": `{"pattern":"line"}`, "list": `{}`} {
		if got := runTool(t.Context(), req, toolCall{name: tool, args: args}, minResult); len(got) > minResult || !strings.Contains(got, "[cut here") {
			t.Errorf("%s gave %d bytes: %q", tool, len(got), got)
		}
	}
}
