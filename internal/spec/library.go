package spec

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"gitreview/gate"
	"gitreview/internal/fault"
	"gitreview/internal/spec/document"
)

// Open returns the spec of a file that can be reviewed.
func Open(name string) (*Spec, error) {
	s, err := named(name)
	if err == nil {
		_, err = s.Document()
	}
	return s, err
}

// Known returns the spec of a file that can be reviewed, or that once was and has since gone.
func Known(name string) (*Spec, error) {
	s, unreadable := Open(name)
	if s == nil || unreadable == nil {
		return s, unreadable
	}
	r, err := s.load()
	if err == nil && r.Path == "" {
		err = unreadable
	}
	return s, err
}

// Listed returns the spec with an id, or nil if none is on the list.
func Listed(id string) (s *Spec, err error) {
	if len(id) != len(at("").ID) || !gate.IsHex(id) {
		return nil, nil
	}
	r, err := (&Spec{ID: id}).load()
	if err != nil || !r.Listed {
		return nil, err
	}
	return at(r.Path), nil
}

// Add puts the spec on the list that servers show. If it has no comments, and is plainly a file that has gone from
// elsewhere, it takes over that one's comments and returns its path.
func (s *Spec) Add() (movedFrom string, err error) {
	d, err := s.Document()
	if err != nil {
		return "", err
	}
	records, _ := all() // one that is damaged has nothing to hand over
	i := slices.IndexFunc(records, func(r *record) bool { return isGone(r.Path) && r.belongsTo(d) })
	err = transact(func() error {
		r, err := load(s.ID)
		if err != nil {
			return err
		}
		if i >= 0 && len(r.Comments) == 0 {
			if r, err = load(at(records[i].Path).ID); err != nil {
				return err
			}
			movedFrom = records[i].Path
		}
		r.Path, r.Listed = s.Path, true
		if err := save(s.ID, r); err != nil || movedFrom == "" {
			return err
		}
		return save(at(movedFrom).ID, &record{Path: movedFrom})
	})
	return movedFrom, err
}

func isGone(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

// belongsTo says whether at least half of the comments find their text in a document, in the same surroundings.
func (r *record) belongsTo(d *document.Document) bool {
	var quoted, found int
	for _, c := range r.Comments {
		if c.Anchor != nil {
			if quoted++; d.Locate(*c.Anchor).Fit >= 0.9 {
				found++
			}
		}
	}
	return found > 0 && 2*found >= quoted
}

// Remove takes the spec off the list. Its comments stay, for when it is added again.
func (s *Spec) Remove() error {
	return s.update(func(r *record) error {
		if r.V == 0 {
			return fault.Usage.Errorf("%s was never added; see git review spec list", s.Path)
		}
		r.Listed = false
		return nil
	})
}

// Entry sums up a spec.
type Entry struct {
	ID       string `json:"id"`
	Path     string `json:"path"`
	URL      string `json:"url,omitempty"` // for the caller to fill in
	Missing  bool   `json:"missing"`
	Open     int    `json:"open"`    // comments that are not resolved
	Pending  int    `json:"pending"` // those of them that are not submitted
	Resolved int    `json:"resolved"`
	Queued   int    `json:"queued"` // batches that nobody has taken
}

// List returns the listed specs that can be read, and what was wrong with any others.
func List() ([]Entry, error) {
	records, damage := all()
	entries := []Entry{}
	for _, r := range records {
		if !r.Listed {
			continue
		}
		e := Entry{ID: at(r.Path).ID, Path: r.Path, Missing: isGone(r.Path), Queued: len(r.Outbox)}
		for _, c := range r.Comments {
			switch c.status() {
			case Resolved:
				e.Resolved++
			case Pending:
				e.Open, e.Pending = e.Open+1, e.Pending+1
			case Submitted, Answered:
				e.Open++
			}
		}
		entries = append(entries, e)
	}
	return entries, damage
}

// Find returns the one comment whose id starts with a prefix, and its spec. It looks in the spec given, or, if that is nil, in all.
func Find(prefix string, within *Spec) (s *Spec, id string, err error) {
	prefix = strings.ToLower(strings.TrimSpace(prefix))
	records, damage := all()
	var listed, others [][2]string // path and id
	for _, r := range records {
		for _, c := range r.Comments {
			switch {
			case prefix == "" || !strings.HasPrefix(c.ID, prefix) || c.status() == Draft || within != nil && within.Path != r.Path:
			case r.Listed && !isGone(r.Path):
				listed = append(listed, [2]string{r.Path, c.ID})
			default:
				others = append(others, [2]string{r.Path, c.ID})
			}
		}
	}
	// A copy of a comment, which import leaves behind in a spec that has been put away, does not make its id ambiguous.
	found := append(listed, slices.DeleteFunc(others, func(o [2]string) bool {
		return slices.ContainsFunc(listed, func(l [2]string) bool { return l[1] == o[1] })
	})...)
	switch {
	case len(found) == 1:
		return at(found[0][0]), found[0][1], nil
	case len(found) > 1 && found[0][1] == found[1][1]:
		return nil, "", fault.Usage.Errorf("comment %s is in both %s and %s; name one with --spec", found[0][1], found[0][0], found[1][0])
	case len(found) > 1:
		return nil, "", fault.Usage.Errorf("%d comments start with %q, such as %s and %s; give more of the id", len(found), prefix, found[0][1], found[1][1])
	case damage != nil:
		return nil, "", damage
	}
	return nil, "", fault.Usage.Errorf("no comment starts with %q; git review spec export FILE lists them", prefix)
}
