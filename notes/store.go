// Package notes owns the records under refs/notes/git-review: their format, look-up by key, and locked writes.
package notes

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gitreview/gate"
	"gitreview/internal/git"
)

// Ref is where the records live.
const Ref = "refs/notes/git-review"

// Repository is the part of git that the notes need.
type Repository interface {
	// Lookup returns the id that a ref names, or "".
	Lookup(name string) (string, error)
	// Child returns the id of an entry of a tree or commit, or "", and how many entries there are.
	Child(tree, name string) (id string, entries int, err error)
	Blob(id string) (string, error)
	// Expect says which objects are about to be read.
	Expect(ids []string)
	// WriteFiles commits files on top of parent, and moves the ref only if no one else has.
	WriteFiles(ref, parent, message string, drop []string, files map[string]string) (string, error)
	// Storage returns the directory that all worktrees share, and whether object ids are SHA-256.
	Storage() (dir string, sha256 bool, err error)
}

// Store is a view of the notes at one commit; a write or Reload moves it on. It is not safe for concurrent use.
type Store struct {
	repo     Repository
	ref      string
	tip      string
	loaded   bool
	byBlob   map[string][]Record
	decoded  map[string][]gate.Credit // by record id
	pending  map[Key][]Record         // added, and not yet committed
	counted  map[string]int           // by a list's id, the pages that it had when last counted
	recalled bool                     // the file of counts has been read
	signer   func() (Signer, error)
	seals    map[string]verified
	trial    bool
	crashed  bool // an earlier writer died in the middle of a commit
}

// Open returns the notes of a repository. It reads nothing yet.
func Open(repo Repository) *Store { return OpenAt(repo, Ref) }

// OpenAt is Open for records that are kept apart, under another ref.
func OpenAt(repo Repository, ref string) *Store {
	return &Store{
		repo: repo, ref: ref, byBlob: map[string][]Record{}, decoded: map[string][]gate.Credit{},
		pending: map[Key][]Record{}, counted: map[string]int{}, seals: map[string]verified{},
	}
}

// Trial returns a store whose writes stay in memory.
func (s *Store) Trial() *Store {
	trial := OpenAt(s.repo, s.ref)
	trial.trial = true
	return trial
}

// Reload makes the store see what others have written.
func (s *Store) Reload() { s.loaded = false }

func (s *Store) load() (err error) {
	if !s.loaded {
		s.tip, err = s.repo.Lookup(s.ref)
		s.loaded = err == nil
	}
	return err
}

// ID returns a key's object id.
func (s *Store) ID(k Key) (string, error) {
	if err := s.load(); err != nil {
		return "", err
	}
	if id, ok := strings.CutPrefix(string(k), bare); ok {
		return id, nil
	}
	sha256 := len(s.tip) == 64
	if s.tip == "" {
		var err error
		if _, sha256, err = s.repo.Storage(); err != nil {
			return "", err
		}
	}
	return git.Hash(sha256, "blob", string(k)), nil
}

// location is where a note is.
type location struct {
	path  string
	blobs []string // more than one if stock git left it at several depths
	sizes []int    // how many entries each tree on the way has
}

// locate follows a note's id down the tree, whatever fan-out each level has.
func (s *Store) locate(id string) (at location, err error) {
	for tree, depth := s.tip, 0; tree != "" && 2*depth+2 <= len(id); depth++ {
		rest := id[2*depth:]
		blob, entries, err := s.repo.Child(tree, rest)
		if err != nil {
			return at, fmt.Errorf("read the notes: %w; run git fsck", err)
		}
		if blob != "" {
			at.path, at.blobs = cmp.Or(at.path, pathAt(id, depth)), append(at.blobs, blob)
		}
		at.sizes = append(at.sizes, entries)
		if tree, _, _ = s.repo.Child(tree, rest[:2]); len(rest) == 2 {
			break
		}
	}
	return at, nil
}

// pathAt returns the path of a note that is so many levels down.
func pathAt(id string, depth int) (path string) {
	for range depth {
		path, id = path+id[:2]+"/", id[2:]
	}
	return path + id
}

// Note returns the records on an object, by its id.
func (s *Store) Note(id string) (records []Record, err error) {
	if err := s.load(); err != nil {
		return nil, err
	}
	at, err := s.locate(id)
	if err != nil {
		return nil, err
	}
	for _, blob := range at.blobs {
		if _, ok := s.byBlob[blob]; !ok {
			text, err := s.repo.Blob(blob)
			if err != nil {
				return nil, fmt.Errorf("read note %s: %w; run git fsck", id, err)
			}
			s.byBlob[blob] = parseNote(text)
		}
		records = append(records, s.byBlob[blob]...)
	}
	for i, r := range records {
		if r.Err != nil {
			records[i].Err = doubt(id, r.Err)
		}
	}
	return records, nil
}

func doubt(note string, cause error) error {
	if errors.Is(cause, ErrNewer) {
		return fmt.Errorf("%w: a line of note %s %w", gate.ErrDoubt, note, cause)
	}
	return fmt.Errorf("%w: a line of note %s %w; mend or delete it with git notes --ref=git-review edit %[2]s", gate.ErrDoubt, note, cause)
}

// read returns the records under a key.
func (s *Store) read(k Key) ([]Record, error) {
	if err := s.load(); err != nil || s.tip == "" {
		return s.pending[k], err
	}
	id, _ := s.ID(k)
	records, err := s.Note(id)
	return append(records, s.pending[k]...), err
}

func (s *Store) exists(k Key) (bool, error) {
	if err := s.load(); err != nil || s.tip == "" || len(s.pending[k]) > 0 {
		return len(s.pending[k]) > 0, err
	}
	id, _ := s.ID(k)
	at, err := s.locate(id)
	return len(at.blobs) > 0, err
}

// byID puts records in the one order that every clone agrees on.
func byID(records []Record) []Record {
	records = slices.Clone(records)
	slices.SortFunc(records, func(a, b Record) int { return strings.Compare(a.ID, b.ID) })
	return slices.CompactFunc(records, func(a, b Record) bool { return a.Line == b.Line })
}
