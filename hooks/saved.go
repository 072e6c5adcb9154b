package hooks

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// A saved hook stays in its folder, so that a relative link keeps its meaning. Its name does not start with the hook's,
// because some hooks run every file whose name does.
const savedPrefix = "before-review-"

// linksSuffix names a folder beside the hooks, at the same depth, that holds a link to each of their files.
const linksSuffix = ".git-review"

// saveName returns a name under which to keep a hook: a free one, or that of an identical copy.
func saveName(dir, name string) (string, error) {
	for n := 1; ; n++ {
		saved := fmt.Sprintf("%s%d.%s", savedPrefix, n, name)
		_, err := os.Lstat(filepath.Join(dir, saved))
		if errors.Is(err, fs.ErrNotExist) || identical(filepath.Join(dir, name), filepath.Join(dir, saved)) {
			return saved, nil
		}
		if err != nil {
			return "", err
		}
	}
}

func identical(a, b string) bool {
	describe := func(path string) string {
		if target, err := os.Readlink(path); err == nil {
			return "link " + target
		}
		info, statErr := os.Lstat(path)
		data, err := os.ReadFile(path)
		if statErr != nil || err != nil {
			return "unreadable " + path
		}
		return info.Mode().String() + string(data)
	}
	return describe(a) == describe(b)
}

// sourcingShell returns the interpreter of a shell script that behaves the same when sourced, or "". Such a script
// may take $0 apart, but does not read, resolve or run it, and does not ask whether it was sourced.
func sourcingShell(path string) string {
	if isLink(path) {
		return ""
	}
	text := readText(path)
	shell := regexp.MustCompile(`^#! *((?:[\w/]*/env +|[\w/]*/)(?:ba|da)?sh(?: +-[eux]+)?) *\n`).FindStringSubmatch(text)
	rest := regexp.MustCompile(`(?:dirname|basename) +(?:-- +)?"?\$\{?0|\$\{0[%#]|\$\{?0\}?"?\.\w`).ReplaceAllString(text, "")
	if shell == nil || regexp.MustCompile(`\$\{?0|BASH_SOURCE|\( *return`).MatchString(rest) {
		return ""
	}
	return shell[1]
}

// link gives a saved hook its own name in the folder of links, if it needs one. Where links cannot be made,
// the shim runs the hook under its saved name.
func link(dir string, s shim) {
	path := filepath.Join(dir+linksSuffix, s.name)
	target := filepath.Join("..", filepath.Base(dir), s.saved)
	needed := s.saved != "" && s.shell == ""
	if old, err := os.Readlink(path); err == nil && (old != target || !needed) {
		_ = os.Remove(path)
	}
	if needed {
		_ = os.Mkdir(dir+linksSuffix, 0o755)
		_ = os.Symlink(target, path)
	}
}

// unlink removes the folder of links. What a hook wrote there moves to the hooks, unless its name is taken.
func unlink(dir string) {
	entries, _ := os.ReadDir(dir + linksSuffix)
	for _, e := range entries {
		path, home := filepath.Join(dir+linksSuffix, e.Name()), filepath.Join(dir, e.Name())
		target, _ := os.Readlink(path)
		switch {
		case filepath.Dir(target) == filepath.Join("..", filepath.Base(dir)):
			_ = os.Remove(path)
		case !exists(home):
			_ = os.Rename(path, home)
		}
	}
	_ = os.Remove(dir + linksSuffix)
}

// savedHooks lists the saved copies of a hook.
func savedHooks(dir, name string) (paths []string) {
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		if strings.HasPrefix(e.Name(), savedPrefix) && strings.HasSuffix(e.Name(), "."+name) {
			paths = append(paths, filepath.Join(dir, e.Name()))
		}
	}
	return paths
}
