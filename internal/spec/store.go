package spec

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"gitreview/internal/config"
	"gitreview/internal/fault"
)

// format is the version of the stored files, and of everything that this package prints.
const format = 1

// record is all that is kept about one spec. It is stored twice, so that damage to one file loses nothing.
type record struct {
	V        int        `json:"v"`
	Path     string     `json:"path"`
	Revision int64      `json:"revision"`
	Listed   bool       `json:"listed"`
	Comments []*Comment `json:"comments"`
	Batches  int        `json:"batches"`
	Outbox   []parcel   `json:"outbox,omitempty"`
}

const (
	mainSuffix  = ".json"
	spareSuffix = ".spare"
)

func stored(name string) string { return filepath.Join(config.StateDir(), "specs", name) }

// locked runs a function while holding one of the store's locks.
func locked(ctx context.Context, name string, run func() error) error {
	if err := os.MkdirAll(stored(""), 0o700); err != nil {
		return fmt.Errorf("%w; comments are kept there, so make it writable or set XDG_STATE_HOME", err)
	}
	lock := flock.New(stored(name + ".lock"))
	defer lock.Close()
	if _, err := lock.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		return fmt.Errorf("lock %s: %w", lock.Path(), err)
	}
	return run()
}

// transact runs a function that may load and save. Readers take the lock too, since Windows cannot replace a file that is open.
func transact(run func() error) error {
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	return locked(ctx, "store", run)
}

func decode(file string) (*record, error) {
	r := &record{}
	if err := config.ReadStored(file, r); err != nil {
		return nil, err
	}
	if r.V < 1 || r.Path == "" || slices.Contains(r.Comments, nil) {
		return nil, errors.New("it is not a file of comments")
	}
	return r, nil
}

// load reads a record, which is empty if there is none. A damaged file is set aside if the spare can stand in for it, and else left alone.
func load(id string) (*record, error) {
	file := stored(id + mainSuffix)
	r, err := decode(file)
	if err == nil {
		return r, nil
	}
	if errors.Is(err, config.ErrNewer) {
		return nil, fault.Undecided.Errorf("cannot read %s: %w; upgrade this one", file, err)
	}
	absent := errors.Is(err, fs.ErrNotExist)
	r, spareErr := decode(stored(id + spareSuffix))
	switch {
	case absent && errors.Is(spareErr, fs.ErrNotExist):
		return &record{}, nil
	case spareErr != nil:
		return nil, fault.Undecided.Errorf("cannot read %s or its spare: %w; mend it, or move both away to start afresh", file, err)
	case !absent:
		if err := os.Rename(file, fmt.Sprintf("%s.damaged-%d", file, time.Now().UnixNano())); err != nil {
			return nil, err
		}
	}
	return r, save(id, r)
}

func save(id string, r *record) error {
	r.V, r.Revision = format, max(r.Revision+1, time.Now().UnixMilli()) // it grows even if the files were deleted
	data, err := json.Marshal(r)
	if err == nil {
		err = config.WritePrivate(stored(id+spareSuffix), data)
	}
	if err == nil {
		err = config.WritePrivate(stored(id+mainSuffix), data)
	}
	return err
}

// all returns every record that can be read, in order of path, and what was wrong with the others.
func all() (records []*record, damage error) {
	var failures []error
	err := transact(func() error {
		entries, err := os.ReadDir(stored(""))
		for _, entry := range entries {
			if id, ok := strings.CutSuffix(entry.Name(), mainSuffix); ok {
				if r, err := load(id); err != nil {
					failures = append(failures, err)
				} else {
					records = append(records, r)
				}
			}
		}
		return err
	})
	slices.SortFunc(records, func(a, b *record) int { return strings.Compare(a.Path, b.Path) })
	return records, errors.Join(append(failures, err)...)
}

func (s *Spec) load() (r *record, err error) {
	err = transact(func() error { r, err = load(s.ID); return err })
	return r, err
}

// update changes the spec's record, or, if change fails, nothing.
func (s *Spec) update(change func(*record) error) error {
	return transact(func() error {
		r, err := load(s.ID)
		if err != nil {
			return err
		}
		before, _ := json.Marshal(r) // it was read from JSON
		r.Path = s.Path
		if err := change(r); err != nil {
			return err
		}
		if after, err := json.Marshal(r); err == nil && bytes.Equal(before, after) {
			return nil
		}
		return save(s.ID, r)
	})
}
