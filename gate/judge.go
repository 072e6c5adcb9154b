package gate

import (
	"errors"

	"gitreview/internal/change"
)

// Facts is the repository, as it bears on one judged tree.
type Facts interface {
	// Read returns the first bytes of a blob, and its whole size.
	Read(id string, limit int64) (data string, size int64, err error)
	// Has says whether an object that may have been pruned, or never fetched, is at hand.
	Has(id string) bool
	// At returns a path's state in the judged tree, and In its state in another.
	At(Path) (State, error)
	In(tree string, path Path) (State, error)
	// Since returns what differs between an older tree and the judged one.
	Since(tree string) ([]Step, error)
	// Renames returns the files that seem to have moved between an older tree and the judged one.
	Renames(tree string) ([]Step, error)
	Branch() (Branch, error)
	// History returns the steps that the branch's commits took with a path, oldest first.
	History(Path) ([]Step, error)
	// Generated says whether the base's attributes mark a path as generated.
	Generated(Path) (bool, error)
	// Automatic says whether a merge, cherry-pick or revert is being concluded, and git itself gave a path this state.
	Automatic(Path, State) (bool, error)
	// Lenses returns every role that counts, the usual ones first.
	Lenses() ([]Lens, error)
}

// ErrDoubt marks a record that cannot be read or is too new. It matters only where the others are not enough.
var ErrDoubt = errors.New("unreadable record")

// MaxText is the most text that a change may hold.
const MaxText = 64 << 20

// Judge answers questions about one tree. It remembers what it has looked up, and is not safe for concurrent use.
//
// The first failed look-up sticks, and Decide then refuses. A caller of any other method must check Err before it
// acts on the result.
type Judge struct {
	Policy  Policy
	facts   Facts
	records Records
	err     error
	doubt   error

	*texts
	distances    map[[2]State]int
	fingerprints map[Step]string
	hits         map[Step][]hit
	passed       map[Path][]State
	watched      map[string]bool

	watchedBy map[Tag][]string
	dossiers  map[string]Dossier
	edges     map[Step]Cover
	twins     map[Step]Cover
	reached   map[walk]map[node]Cover
	linked    map[node][]Link
	linkedOn  map[node][]string
}

// NewJudge returns a judge of the tree that facts describes.
func NewJudge(policy Policy, facts Facts, records Records) *Judge {
	j := &Judge{
		Policy: policy, facts: facts, records: records,
		texts:     &texts{blobs: map[string]*blob{}, diffs: map[[2]State]change.Diff{}, hashed: map[State]*hashed{}},
		distances: map[[2]State]int{}, fingerprints: map[Step]string{},
		hits: map[Step][]hit{}, passed: map[Path][]State{}, watched: map[string]bool{},
	}
	j.Refresh()
	return j
}

// Over returns a judge of the same tree that goes by other records. It shares what has been read of the tree.
func (j *Judge) Over(records Records) *Judge {
	other := *j
	other.records = records
	other.Refresh()
	return &other
}

// Refresh forgets what was derived from records, after more have been written.
func (j *Judge) Refresh() {
	j.watchedBy = nil
	j.dossiers, j.edges, j.twins = map[string]Dossier{}, map[Step]Cover{}, map[Step]Cover{}
	j.reached, j.linked, j.linkedOn = map[walk]map[node]Cover{}, map[node][]Link{}, map[node][]string{}
}

// Err returns the first look-up that failed.
func (j *Judge) Err() error { return j.err }

func (j *Judge) keep(err error) {
	if j.err == nil {
		j.err = err
	}
}

// keepDoubt is keep for look-ups that can only grant.
func (j *Judge) keepDoubt(err error) {
	if errors.Is(err, ErrDoubt) {
		j.doubt = err
	} else {
		j.keep(err)
	}
}

func (j *Judge) branch() Branch {
	b, err := j.facts.Branch()
	if j.keep(err); b.Change == nil {
		b.Change = &Change{}
	}
	return b
}

func (j *Judge) history(path Path) []Step {
	steps, err := j.facts.History(path)
	j.keep(err)
	return steps
}

func (j *Judge) lenses() []Lens {
	lenses, err := j.facts.Lenses()
	j.keep(err)
	return lenses
}

func (j *Judge) at(path Path) State {
	state, err := j.facts.At(path)
	j.keep(err)
	return state
}
