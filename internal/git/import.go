package git

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"
)

// ErrRefMoved says that another writer got there first.
var ErrRefMoved = errors.New("the ref moved")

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
	// Without --force, fast-import updates a ref only as a fast-forward, and compares and swaps.
	id, err := r.line(call{stdin: &s}, "-c", "core.ignoreCase=false", "fast-import", "--quiet", "--done")
	if err != nil {
		if now, _ := r.Lookup(ref); now != parent {
			return "", ErrRefMoved
		}
	}
	return id, err
}
