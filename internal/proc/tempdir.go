package proc

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// TempDir makes a private directory for children to work in, and returns its real path, which is how sandboxes name
// it. Except on Windows, it is removed even if we die, by SIGKILL too, before calling remove.
func TempDir(purpose string) (dir string, remove func(), err error) {
	if dir, err = os.MkdirTemp("", "git-review-"+purpose+"-"); err == nil {
		dir, err = filepath.Abs(dir)
	}
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return "", nil, fmt.Errorf("%w; set TMPDIR to a writable directory", err)
	}
	dismiss, err := startSweeper(dir)
	if err != nil {
		removeAll(dir)
		return "", nil, err
	}
	return dir, func() { removeAll(dir); dismiss() }, nil
}

// removeAll deletes a directory, even where a build has left parts of it read-only.
func removeAll(dir string) {
	if os.RemoveAll(dir) == nil {
		return
	}
	_ = filepath.WalkDir(dir, func(name string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(name, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(dir)
}
