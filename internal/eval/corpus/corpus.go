// Package corpus owns the cases that boards are measured on: their format, where they come from, and freezing them
// into a folder that needs nothing else. It only reads the repositories that they come from.
package corpus

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"gitreview/gate"
	"gitreview/internal/config"
	"gitreview/internal/fault"
	"gitreview/internal/git"
	"gitreview/internal/render"
	"gitreview/internal/subject"
)

// Corpus is a list of cases. The file that a person writes and the frozen one have the same form.
type Corpus struct {
	V     int    `json:"v"`
	ID    string `json:"id,omitempty"` // the digest of the frozen cases
	Cases []Case `json:"cases"`

	Dir string `json:"-"` // where it is frozen
}

// Case is one change, and what is known to be wrong with it.
type Case struct {
	ID     string  `json:"id"`
	Repo   string  `json:"repo,omitempty"`
	Base   string  `json:"base,omitempty"`
	Head   string  `json:"head"`
	Intent string  `json:"intent,omitempty"`
	Origin string  `json:"origin,omitempty"` // for people; no seat sees it
	Issues []Issue `json:"issues"`           // empty for a clean change
}

// Issue is a known defect. One with no lines needs a judge.
type Issue struct {
	Text string `json:"text,omitempty"`
	Place
	Also []Place `json:"also,omitempty"` // other places where it counts as found
}

// Place is some lines of a file after the change.
type Place struct {
	File      gate.Path `json:"file,omitempty"`
	LineStart int       `json:"line_start,omitempty"`
	LineEnd   int       `json:"line_end,omitempty"`
}

// Places returns where an issue is, if its lines are known.
func (i Issue) Places() []Place {
	if i.LineStart == 0 {
		return nil
	}
	return append([]Place{i.Place}, i.Also...)
}

// Key identifies all that seats are shown of a frozen case. Its labels are no part of that.
func (c Case) Key() string { return Digest([]string{c.Base, c.Head, c.Intent}) }

// Digest returns a short hash of a value's JSON form.
func Digest(value any) string {
	hash := sha256.New()
	_ = json.NewEncoder(hash).Encode(value) // plain data cannot fail
	return fmt.Sprintf("%.8x", hash.Sum(nil))
}

// What a corpus's folder holds.
const (
	listFile   = "corpus.json"
	objectsDir = "objects.git"
)

// Locate returns a corpus's folder: the one given, else the usual one in the repository's git directory.
func Locate(dir string) (string, error) {
	if dir != "" {
		return filepath.Abs(dir)
	}
	common, _, err := git.At(".").Storage()
	return filepath.Join(common, "git-review-eval"), err
}

// Open returns the corpus that is frozen in a folder, if it is as it was frozen.
func Open(dir string) (*Corpus, error) {
	c, file := &Corpus{Dir: dir}, filepath.Join(dir, listFile)
	if _, err := os.Stat(file); errors.Is(err, fs.ErrNotExist) {
		return nil, fault.Usage.Errorf("there is no corpus in %s; make one with git review eval prepare --from-history", dir)
	}
	if err := read(file, c, true); err != nil {
		return nil, err
	}
	if c.V != 1 || c.ID != Digest(c.Cases) {
		return nil, fault.Usage.Errorf("%s is not as it was frozen; to freeze it as it is now, run git review eval prepare %s --from %s --replace", file, render.Arg(dir), render.Arg(file))
	}
	return c, nil
}

// Objects returns the repository that holds the frozen cases.
func (c *Corpus) Objects() *git.Repo { return git.Bare(filepath.Join(c.Dir, objectsDir)) }

// Lock keeps other writers out of the folder until unlock is called. The system frees it if this process dies.
func (c *Corpus) Lock() (unlock func(), err error) {
	lock := flock.New(filepath.Join(c.Dir, "lock"))
	if held, err := lock.TryLock(); err != nil {
		return nil, fault.Usage.Errorf("%w; keep the corpus in a folder that can be written", err)
	} else if !held {
		return nil, fault.Undecided.Errorf("another eval is at work in %s; wait for it to end", c.Dir)
	}
	return func() { _ = lock.Unlock() }, nil
}

// Save writes a value as a file of the folder, in one step.
func (c *Corpus) Save(name string, value any) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return config.WritePrivate(filepath.Join(c.Dir, name), append(data, '\n'))
}

// ReadFile returns the text of an input file, as people save it.
func ReadFile(file string) (string, error) {
	text, err := subject.ReadRegular(file, gate.MaxText)
	if err != nil {
		return "", fault.Usage.Errorf("%w; name a JSON file", err)
	}
	if len(text) > gate.MaxText {
		return "", fault.Usage.Errorf("%s is over the limit of 64 MiB; split it", file)
	}
	return config.Text(text), nil
}

// read decodes a file. In our own format a misspelt field is refused, since it could turn a bug into a clean case.
func read(file string, into any, strict bool) error {
	text, err := ReadFile(file)
	if err != nil {
		return err
	}
	if strict && config.Newer([]byte(text)) {
		return fault.Usage.Errorf("cannot read %s: %w; upgrade this one", file, config.ErrNewer)
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	if strict {
		decoder.DisallowUnknownFields()
	}
	if err = decoder.Decode(into); err == nil && decoder.More() {
		err = errors.New("more follows the first value")
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("unexpected %s for %s", wrong.Value, cmp.Or(wrong.Field, "the whole file"))
	}
	if err != nil {
		return fault.Usage.Errorf("%s is not in the expected format: %w; docs/eval.md describes it", file, err)
	}
	return nil
}
