package git

import (
	"encoding/hex"
	"fmt"
	"slices"
	"sort"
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

// named is an entry as a tree stores it, with its id as bytes.
type named struct{ name, mode, id string }

func (n named) entry() Entry { return Entry{canonicalMode(n.mode), hex.EncodeToString([]byte(n.id))} }

// listing is a tree's entries, sorted by name.
type listing []named

func (l listing) find(name string) Entry {
	if i := sort.Search(len(l), func(i int) bool { return l[i].name >= name }); i < len(l) && l[i].name == name {
		return l[i].entry()
	}
	return Entry{}
}

// list reads a tree, or a commit's tree, once.
func (r *Repo) list(id string) (l listing, err error) {
	if cached, ok := r.trees.Load(id); ok {
		return cached.(listing), nil
	}
	o, err := r.Read(id)
	if after, ok := strings.CutPrefix(o.Data, "tree "); ok && o.Type == "commit" {
		tree, _, _ := strings.Cut(after, "\n")
		o, err = r.Read(tree)
	}
	if err == nil && o.Type != "tree" {
		o, err = r.Read(id + "^{tree}")
	}
	if err != nil {
		return nil, err
	}
	idSize := len(o.ID) / 2
	l = make(listing, 0, len(o.Data)/(idSize+len("40000 ab\x00")))
	for data := o.Data; data != ""; data = data[idSize:] {
		var header string
		if header, data, _ = strings.Cut(data, "\x00"); len(data) < idSize {
			return nil, fmt.Errorf("tree %s is damaged; run git fsck", id)
		}
		mode, name, _ := strings.Cut(header, " ")
		l = append(l, named{name, mode, data[:idSize]})
	}
	slices.SortFunc(l, func(a, b named) int { return strings.Compare(a.name, b.name) }) // git sorts a folder as if it ended in a slash
	r.trees.Store(id, l)
	return l, nil
}

// Tree returns the entries of a tree, or of a commit's tree, by object id.
func (r *Repo) Tree(id string) (map[string]Entry, error) {
	l, err := r.list(id)
	entries := make(map[string]Entry, len(l))
	for _, n := range l {
		entries[n.name] = n.entry()
	}
	return entries, err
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
		entries, err := r.list(e.ID)
		if err != nil {
			return Entry{}, err
		}
		e = entries.find(name)
	}
	return e, nil
}
