package hooks

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// readText returns the start of a regular file, or "" if there is none to read.
func readText(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	f, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer f.Close()
	data, _ := io.ReadAll(io.LimitReader(f, 1<<20))
	return string(data)
}

// readLines returns a file's lines without their endings or a byte order mark.
func readLines(path string) (lines []string) {
	for line := range strings.Lines(strings.TrimPrefix(readText(path), "\ufeff")) {
		lines = append(lines, strings.TrimRight(line, "\r\n"))
	}
	return lines
}

// readShim returns the untouched shim at a path. A link to one is the user's.
func readShim(path string) (shim, bool) {
	if isLink(path) {
		return shim{}, false
	}
	return parseShim(readText(path))
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func isLink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}

func executable(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && (runtime.GOOS == "windows" || info.Mode()&0o100 != 0)
}

// writeScript puts a script at path in one step. With keepAs, the file that is there moves to that path first.
func writeScript(path, text, keepAs string) error {
	f, err := os.CreateTemp(filepath.Dir(path), ".git-review-")
	if err != nil {
		return err
	}
	defer os.Remove(f.Name())
	_, err = f.WriteString(text)
	if err := errors.Join(err, f.Close(), os.Chmod(f.Name(), 0o755)); err != nil {
		return err
	}
	if keepAs == "" {
		return os.Rename(f.Name(), path)
	}
	if err := os.Rename(path, keepAs); err != nil {
		return err
	}
	if err := os.Rename(f.Name(), path); err != nil {
		return errors.Join(err, os.Rename(keepAs, path))
	}
	return nil
}
