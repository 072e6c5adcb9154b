package snapshot

import (
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"gitreview/internal/git"
)

// fill brings the slot to a tree and returns its directory.
func (s *slot) fill(src source, tree string) (string, error) {
	root, err := s.root()
	if err != nil {
		return "", err
	}
	old, next := loadState(s.dir), state{Tree: tree, Rules: src.filter.rules()}
	intact := old.Rules == next.Rules && old.Seal.matches(root)
	if intact && old.Tree == tree {
		return root, nil
	}
	// From here until the new state is saved, a run that is killed leaves a slot that nobody trusts.
	if err := s.forget(); err != nil {
		return "", err
	}
	// The old tree may be gone from the repository; whatever stops an update, a rebuild does without it.
	if !intact || old.Lossy || next.update(src, root, old) != nil || next.Lossy {
		if err := next.rebuild(src, root); err != nil {
			return "", err
		}
	}
	return root, s.save(next)
}

// update applies the difference from an intact snapshot.
func (st *state) update(src source, root string, old state) error {
	changes, err := src.diff(old.Tree, st.Tree)
	if err != nil {
		return err
	}
	d := newDisk(root, old.Seal)
	if err := d.removeLinks(old.Links); err != nil {
		return err
	}
	changed := map[string]bool{}
	for _, c := range changes {
		changed[c.Path] = true
		if c.Old.Regular() {
			if err := d.remove(c.Path); err != nil {
				return err
			}
			if !c.New.Regular() {
				d.tidy(c.Path)
			}
		}
	}
	st.Links = slices.DeleteFunc(old.Links, func(l link) bool { return changed[string(l.Path)] })
	return st.write(src, d, slices.DeleteFunc(changes, func(c git.Change) bool { return c.New.ID == "" }))
}

// rebuild trusts nothing in the directory: it keeps the files that hash to the right blobs, and replaces the rest.
func (st *state) rebuild(src source, root string) error {
	files, err := src.diff("", st.Tree)
	if err != nil {
		return err
	}
	missing := make(map[string]git.Entry, len(files))
	for _, f := range files {
		missing[f.Path] = f.New
	}
	d := newDisk(root, seal{})
	if _, err := d.sweep("", missing); err != nil {
		return err
	}
	st.Links = nil
	return st.write(src, d, slices.DeleteFunc(files, func(f git.Change) bool { return missing[f.Path].ID == "" }))
}

// write adds files, then places all the links.
func (st *state) write(src source, d *disk, files []git.Change) error {
	ids := make([]string, len(files))
	for i, f := range files {
		ids[i] = f.New.ID
	}
	err := src.repo.EachBlob(ids, func(i int, content io.Reader) error {
		if files[i].New.Regular() {
			return d.write(files[i].Path, files[i].New, content)
		}
		target, err := io.ReadAll(io.LimitReader(content, maxPath+1))
		if len(target) <= maxPath {
			st.Links = append(st.Links, link{Path: []byte(files[i].Path), Target: target})
		}
		return err
	})
	if err != nil {
		return err
	}
	if err := d.dropClashes(); err != nil {
		return err
	}
	err = d.placeLinks(st.Links)
	st.Seal, st.Lossy = d.seal, d.lossy
	return err
}

// sweep removes from a folder all but the files that are right, which it seals and takes out of missing.
func (d *disk) sweep(prefix string, missing map[string]git.Entry) (kept bool, err error) {
	entries, err := list(d.abs(prefix))
	if err != nil {
		return false, err
	}
	for _, info := range entries {
		name := prefix + info.Name()
		var keep bool
		if info.IsDir() && info.Mode().Perm()&0o700 == 0o700 {
			if keep, err = d.sweep(name+"/", missing); err != nil {
				return false, err
			}
		} else if keep = d.holds(name, info, missing[name]); keep {
			delete(missing, name)
		}
		if keep {
			kept = true
			d.seal.add(name, info)
		} else if err := removeAll(d.abs(name)); err != nil {
			return false, err
		}
	}
	return kept, nil
}

// holds says whether a file on disk is exactly a tree's entry.
func (d *disk) holds(name string, info fs.FileInfo, e git.Entry) bool {
	if !e.Regular() || !hasMode(info, fileMode(e)) {
		return false
	}
	f, err := os.Open(d.abs(name))
	if err != nil {
		return false
	}
	defer f.Close()
	hash := sha1.New()
	if len(e.ID) == 2*sha256.Size {
		hash = sha256.New()
	}
	fmt.Fprintf(hash, "blob %d\x00", info.Size())
	_, err = io.CopyBuffer(hash, struct{ io.Reader }{f}, d.buffer)
	return err == nil && hex.EncodeToString(hash.Sum(nil)) == e.ID
}
