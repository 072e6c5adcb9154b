package snapshot

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"syscall"
	"time"

	"gitreview/internal/git"
)

// disk changes a snapshot's directory and keeps its seal up to date. Paths are those of the tree.
// Files are written only while the directory holds no link, so no write can be led out of it.
type disk struct {
	root    string
	seal    seal
	lossy   bool            // the file system could not hold some path under its own name
	made    map[string]bool // folders known to exist
	clashes []string
	buffer  []byte
}

func newDisk(root string, s seal) *disk {
	return &disk{root: root, seal: s, made: map[string]bool{}, buffer: make([]byte, 32<<10)}
}

func (d *disk) abs(name string) string { return filepath.Join(d.root, name) }

// record adds a new entry to the seal.
func (d *disk) record(name string) error {
	info, err := os.Lstat(d.abs(name))
	if err == nil {
		d.seal.add(name, info)
	}
	return err
}

func (d *disk) remove(name string) error {
	info, err := os.Lstat(d.abs(name))
	if err != nil {
		return err
	}
	if err := os.Remove(d.abs(name)); err != nil {
		return err
	}
	d.seal.subtract(name, info)
	return nil
}

// tidy removes the folders above a path that are empty.
func (d *disk) tidy(name string) {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if info, err := os.Lstat(d.abs(dir)); err == nil && (!info.IsDir() || d.remove(dir) != nil) {
			return
		}
		delete(d.made, dir)
	}
}

func (d *disk) mkdir(dir string) error {
	if dir == "." || d.made[dir] {
		return nil
	}
	if err := d.mkdir(path.Dir(dir)); err != nil {
		return err
	}
	if info, err := os.Lstat(d.abs(dir)); err == nil {
		if d.made[dir] = info.IsDir(); info.IsDir() {
			return nil
		}
		d.lossy = true // a file that differs only in spelling gives way
		if err := d.remove(dir); err != nil {
			return err
		}
	}
	if err := os.Mkdir(d.abs(dir), 0o700); err != nil {
		return err
	}
	d.made[dir] = true
	return d.record(dir)
}

func fileMode(e git.Entry) fs.FileMode {
	if e.Mode == git.ModeExec {
		return 0o500
	}
	return 0o400
}

// write creates a file, unless the file system cannot hold its name.
func (d *disk) write(name string, e git.Entry, content io.Reader) error {
	err := d.mkdir(path.Dir(name))
	if err == nil {
		err = d.create(name, fileMode(e), content)
	}
	if errors.Is(err, fs.ErrExist) || errors.Is(err, syscall.ENAMETOOLONG) || errors.Is(err, syscall.EILSEQ) {
		d.lossy, d.clashes = true, append(d.clashes, name)
		return nil
	}
	return err
}

func (d *disk) create(name string, mode fs.FileMode, content io.Reader) error {
	f, err := os.OpenFile(d.abs(name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = io.CopyBuffer(struct{ io.Writer }{f}, content, d.buffer) // the wrapper makes it use our buffer
	if err := errors.Join(err, f.Close()); err != nil {
		return err
	}
	// Dating the file back makes a later write show, even within the same tick of the file system's clock.
	if err := os.Chtimes(d.abs(name), time.Time{}, time.Now().Add(-time.Minute)); err != nil {
		return err
	}
	return d.record(name)
}

// dropClashes removes each file whose name the file system took for another's, so that no path shows the wrong content.
func (d *disk) dropClashes() error {
	for _, name := range d.clashes {
		if info, err := os.Lstat(d.abs(name)); err == nil && !info.IsDir() {
			if err := d.remove(name); err != nil {
				return err
			}
		}
		d.tidy(name)
	}
	return nil
}

// removeAll removes a path even if a seat took away the permissions of folders in it.
func removeAll(name string) error {
	if os.RemoveAll(name) == nil {
		return nil
	}
	_ = filepath.WalkDir(name, func(sub string, e fs.DirEntry, _ error) error {
		if e != nil && e.IsDir() {
			_ = os.Chmod(sub, 0o700)
		}
		return nil
	})
	return os.RemoveAll(name)
}
