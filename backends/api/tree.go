package api

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// maxFile is the largest file that the tools open.
const maxFile = 8 << 20

var errBinary = errors.New("this is a binary file")

// tree is the directory that a model may read. Its root lets no path or link lead out.
type tree struct {
	root *os.Root
	mask func(path, text string) string
}

// resolve turns a model's path into a name within the tree.
func (t tree) resolve(name string) (string, error) {
	if filepath.IsAbs(name) {
		if rel, err := filepath.Rel(t.root.Name(), name); err == nil {
			name = rel
		}
	}
	name = path.Clean(filepath.ToSlash(name))
	if !fs.ValidPath(name) || slices.ContainsFunc(strings.Split(name, "/"), isGitDir) {
		return "", errors.New("that is outside the reviewed tree; give a path relative to its root")
	}
	// A link would give a file a second name, which the rules above and the mask do not know.
	for dir := name; dir != "."; dir = path.Dir(dir) {
		if target, err := t.root.Readlink(dir); err == nil {
			return "", fmt.Errorf("%s is a symbolic link to %s, and is not followed", dir, target)
		}
	}
	return name, nil
}

func isGitDir(name string) bool { return strings.EqualFold(name, ".git") }

// open returns a text file as it is. What goes to a model must pass through lines.
func (t tree) open(name string) (string, error) {
	info, err := t.root.Lstat(name)
	switch {
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "", fmt.Errorf("%s is not a regular file", name)
	case info.Size() > maxFile:
		return "", fmt.Errorf("%s is over the limit of %d MiB", name, maxFile>>20)
	}
	data, err := t.root.ReadFile(name)
	if bytes.IndexByte(data, 0) >= 0 {
		return "", errBinary
	}
	return strings.ReplaceAll(strings.TrimPrefix(string(data), "\ufeff"), "\r\n", "\n"), err
}

// lines masks a whole file before it splits it, since a credential may span lines.
func (t tree) lines(name, text string) []string {
	if t.mask != nil {
		text = t.mask(name, text)
	}
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

func (t tree) read(out *page, name string, offset, limit int) error {
	text, err := t.open(name)
	if err != nil {
		return err
	}
	lines, first := t.lines(name, text), max(offset, 1)
	if first > len(lines) {
		out.note("the file has %d lines", len(lines))
	}
	for n := first; n <= len(lines); n++ {
		if limit > 0 && n-first == limit || !out.add(fmt.Sprintf("%d\t%s", n, lines[n-1])) {
			out.note("cut here: the file has %d lines; read on with offset %d", len(lines), n)
			break
		}
	}
	return nil
}

func (t tree) list(out *page, name string) error {
	if info, err := t.root.Stat(name); err == nil && !info.IsDir() {
		return fmt.Errorf("%s is not a directory", name)
	}
	entries, err := fs.ReadDir(t.root.FS(), name)
	for i, entry := range entries {
		line := entry.Name()
		if isGitDir(line) {
			continue
		}
		if entry.IsDir() {
			line += "/"
		}
		if !out.add(line) {
			out.note("cut here: %d more entries", len(entries)-i)
			break
		}
	}
	return err
}

func (t tree) grep(ctx context.Context, out *page, start, pattern, glob string) error {
	re, err := regexp.Compile("(?m)" + pattern)
	if err != nil {
		return err
	}
	if !strings.Contains(glob, "/") {
		glob = "**/" + cmp.Or(glob, "*")
	}
	if !doublestar.ValidatePattern(glob) {
		return errors.New("the glob is malformed")
	}
	unread := 0
	err = fs.WalkDir(t.root.FS(), start, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case isGitDir(entry.Name()) && entry.IsDir():
			return fs.SkipDir
		case isGitDir(entry.Name()) || !entry.Type().IsRegular() || !doublestar.MatchUnvalidated(glob, name):
			return ctx.Err()
		}
		text, err := t.open(name)
		if err != nil && !errors.Is(err, errBinary) {
			unread++
		}
		if err == nil && re.MatchString(text) && !t.matches(out, name, text, re) {
			out.note("cut here: there are more matches; narrow the pattern or the path")
			return fs.SkipAll
		}
		return ctx.Err()
	})
	if unread > 0 {
		out.note("files too large or unreadable, and not searched: %d", unread)
	}
	return err
}

// matches adds a file's matching lines, and reports whether all fitted. It matches the masked text,
// so that a pattern cannot test for a credential.
func (t tree) matches(out *page, name, text string, re *regexp.Regexp) bool {
	for i, line := range t.lines(name, text) {
		if re.MatchString(line) && !out.add(fmt.Sprintf("%s:%d:%s", name, i+1, line)) {
			return false
		}
	}
	return true
}
