package snapshot

import (
	"bytes"
	"os"
	"path"
	"slices"
)

// link is one of the tree's symbolic links. Bytes survive JSON where a string that is not UTF-8 would not.
type link struct {
	Path, Target []byte
	Present      bool
}

// removeLinks takes every link away. Whether one is safe depends on the rest of the tree, so each update judges them anew.
func (d *disk) removeLinks(links []link) error {
	for _, l := range links {
		if l.Present {
			if err := d.remove(string(l.Path)); err != nil {
				return err
			}
			d.tidy(string(l.Path))
		}
	}
	return nil
}

// placeLinks creates the links, and keeps those that the file system itself resolves without leaving the snapshot.
func (d *disk) placeLinks(links []link) error {
	if len(links) == 0 {
		return nil
	}
	slices.SortFunc(links, func(a, b link) int { return bytes.Compare(a.Path, b.Path) })
	// Every folder is made before the first link, so that none is made through one.
	for i, l := range links {
		links[i].Present = d.mkdir(path.Dir(string(l.Path))) == nil
	}
	for i, l := range links {
		name := string(l.Path)
		if links[i].Present = l.Present && os.Symlink(string(l.Target), d.abs(name)) == nil; links[i].Present {
			if err := d.record(name); err != nil {
				return err
			}
		}
	}
	for _, l := range links {
		if !l.Present {
			d.tidy(string(l.Path))
		}
	}
	return d.dropStrays(links)
}

// dropStrays removes the links that lead out or nowhere. Removing one may empty a folder that another leads to.
func (d *disk) dropStrays(links []link) error {
	root, err := os.OpenRoot(d.root)
	if err != nil {
		return err
	}
	defer root.Close()
	for again := true; again; {
		again = false
		for i, l := range links {
			name := string(l.Path)
			if _, err := root.Stat(name); err == nil || !l.Present {
				continue
			}
			if err := d.remove(name); err != nil {
				return err
			}
			d.tidy(name)
			links[i].Present, again = false, true
		}
	}
	return nil
}
