package git

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"slices"
	"time"
)

// fewFiles is the most that a write leaves as loose objects. Those are not compressed: they are mostly ids, take a
// disk block each anyway, and are read on every commit. git gc compresses them when it packs them.
const fewFiles = 60

// WriteFiles commits files on top of parent, after dropping some paths, and moves ref there only if it has not
// gone past parent. An empty parent starts the ref. Paths must need no quoting. It takes one process.
func (r *Repo) WriteFiles(ref, parent, message string, drop []string, files map[string]string) (string, error) {
	var s bytes.Buffer
	fmt.Fprintf(&s, "commit %s\nmark :1\ncommitter %s %d +0000\ndata %d\n%s\n", ref, r.Ident(), time.Now().Unix(), len(message), message)
	if parent != "" {
		fmt.Fprintf(&s, "from %s\n", parent)
	}
	for _, path := range drop {
		fmt.Fprintf(&s, "D %s\n", path)
	}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		fmt.Fprintf(&s, "M 100644 inline %s\ndata %d\n%s\n", path, len(files[path]), files[path])
	}
	s.WriteString("\nget-mark :1\ndone\n")
	args := []string{"-c", "core.ignoreCase=false", "-c", "core.looseCompression=0"}
	if len(files) <= fewFiles {
		args = append(args, "-c", "pack.compression=0", "-c", "fastimport.unpackLimit=1000")
	}
	// Without --force, fast-import updates a ref only as a fast-forward, and compares and swaps.
	return r.line(call{stdin: &s}, append(args, "fast-import", "--quiet", "--done")...)
}

// Child returns the id of a tree's entry, or "", and how many entries the tree has.
func (r *Repo) Child(tree, name string) (id string, entries int, err error) {
	all, err := r.list(tree)
	return all.find(name).ID, len(all), err
}

// Blob returns a blob's content.
func (r *Repo) Blob(id string) (string, error) {
	o, err := r.Read(id)
	return o.Data, err
}

// Storage returns the directory that all worktrees share, and whether object ids are SHA-256.
func (r *Repo) Storage() (dir string, sha256 bool, err error) {
	l, err := r.layout()
	return l.CommonDir, l.SHA256, err
}

// EachBlobSince visits the files that a ref has gained or changed since a time. It walks no commit older than that.
func (r *Repo) EachBlobSince(ref string, since time.Time, visit func(path string, content io.Reader) error) error {
	tip, err := r.Lookup(ref)
	if tip == "" {
		return err
	}
	before, err := r.line(call{}, "rev-list", "-1", "--first-parent", fmt.Sprint("--min-age=", max(since.Unix()-1, 0)), tip)
	if before == "" && err == nil {
		before, err = r.EmptyTree()
	}
	if err != nil {
		return err
	}
	changes, err := r.Diff(before, tip)
	if err != nil {
		return err
	}
	var paths, ids []string
	for _, c := range changes {
		if c.New.Regular() {
			paths, ids = append(paths, c.Path), append(ids, c.New.ID)
		}
	}
	return r.EachBlob(ids, func(i int, content io.Reader) error { return visit(paths[i], content) })
}
