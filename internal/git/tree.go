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

// treeData returns a tree, or a commit's tree, as it is stored.
func (r *Repo) treeData(id string) (string, error) {
	if cached, ok := r.rawTrees.Load(id); ok {
		return cached.(string), nil
	}
	o, err := r.Read(id)
	if after, ok := strings.CutPrefix(o.Data, "tree "); ok && o.Type == "commit" {
		tree, _, _ := strings.Cut(after, "\n")
		o.Data, err = r.treeData(tree)
	} else if err == nil && o.Type != "tree" {
		o, err = r.Read(id + "^{tree}")
	}
	if err == nil {
		r.rawTrees.Store(id, o.Data)
	}
	return o.Data, err
}

// eachEntry visits a tree's entries, with their ids as bytes.
func (r *Repo) eachEntry(id string, visit func(mode, name, rawID string)) error {
	data, err := r.treeData(id)
	for idSize := len(id) / 2; data != ""; data = data[idSize:] {
		var header string
		if header, data, _ = strings.Cut(data, "\x00"); len(data) < idSize {
			return fmt.Errorf("tree %s is damaged; run git fsck", id)
		}
		mode, name, _ := strings.Cut(header, " ")
		visit(mode, name, data[:idSize])
	}
	return err
}

// Tree returns the entries of a tree, or of a commit's tree, by its whole object id. The map must not be changed.
func (r *Repo) Tree(id string) (map[string]Entry, error) {
	if cached, ok := r.trees.Load(id); ok {
		return cached.(map[string]Entry), nil
	}
	entries := map[string]Entry{}
	err := r.eachEntry(id, func(mode, name, rawID string) {
		entries[name] = Entry{canonicalMode(mode), hex.EncodeToString([]byte(rawID))}
	})
	if err != nil {
		return nil, err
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
