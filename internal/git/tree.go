package git

import (
	"encoding/hex"
	"fmt"
	"strings"
)

// The modes of tree entries.
const (
	ModeFile      = "100644"
	ModeExec      = "100755"
	ModeSymlink   = "120000"
	ModeSubmodule = "160000"
	ModeDir       = "40000"
)

// Entry is what a tree holds under one name. The zero value is "nothing".
type Entry struct {
	Mode string
	ID   string
}

// Regular says whether the entry is an ordinary file.
func (e Entry) Regular() bool { return e.Mode == ModeFile || e.Mode == ModeExec }

// EmptyTree returns the id of the tree that a first commit is compared with.
func (r *Repo) EmptyTree() (string, error) {
	l, err := r.layout()
	return Hash(l.SHA256, "tree", ""), err
}

// Tree returns the entries of a tree, or of a commit's tree, by object id. The map must not be changed.
func (r *Repo) Tree(id string) (map[string]Entry, error) {
	if cached, ok := r.trees.Load(id); ok {
		return cached.(map[string]Entry), nil
	}
	o, err := r.Read(id + "^{tree}")
	if err != nil {
		return nil, err
	}
	entries, idSize := map[string]Entry{}, len(o.ID)/2
	for data := o.Data; data != ""; data = data[idSize:] {
		var header string
		if header, data, _ = strings.Cut(data, "\x00"); len(data) < idSize {
			return nil, fmt.Errorf("tree %s is damaged; run git fsck", id)
		}
		mode, name, _ := strings.Cut(header, " ")
		entries[name] = Entry{canonicalMode(mode), hex.EncodeToString([]byte(data[:idSize]))}
	}
	r.trees.Store(id, entries)
	return entries, nil
}

// canonicalMode reads the modes that early versions of git wrote as git reads them today.
func canonicalMode(mode string) string {
	if mode == "100664" {
		return ModeFile
	}
	return strings.TrimPrefix(mode, "0")
}

// Entry returns what a tree or commit holds at a path.
func (r *Repo) Entry(treeish, path string) (Entry, error) {
	e := Entry{ModeDir, treeish}
	for name := range strings.SplitSeq(path, "/") {
		if e.Mode != ModeDir {
			return Entry{}, nil
		}
		entries, err := r.Tree(e.ID)
		if err != nil {
			return Entry{}, err
		}
		e = entries[name]
	}
	return e, nil
}
