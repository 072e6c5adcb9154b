// Package gate decides, from policy and records, what was seen and what still blocks.
//
// It is pure: it starts no process and reads no clock or file. What it needs of a repository it asks of Facts and
// Records, and only as much as the question needs, since the commit hook waits for it.
package gate

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Path is a file's path from the top of the repository: bytes, not always text.
type Path string

// MarshalText quotes a path that is not UTF-8, or that starts with a quote, so that JSON loses no byte.
func (p Path) MarshalText() ([]byte, error) {
	if !utf8.ValidString(string(p)) || strings.HasPrefix(string(p), `"`) {
		return []byte(strconv.QuoteToASCII(string(p))), nil
	}
	return []byte(p), nil
}

// UnmarshalText is the inverse of MarshalText.
func (p *Path) UnmarshalText(text []byte) (err error) {
	s := string(text)
	if strings.HasPrefix(s, `"`) {
		s, err = strconv.Unquote(s)
	}
	*p = Path(s)
	return err
}

// State is a file's content as "mode:oid", or Absent.
type State string

// Absent is the state of a path that holds no file.
const Absent State = ""

// NewState joins a mode and an object id.
func NewState(mode, id string) State {
	if id == "" {
		return Absent
	}
	return State(mode + ":" + id)
}

// Mode returns git's six-digit mode, or "" if absent.
func (s State) Mode() string { mode, _, _ := strings.Cut(string(s), ":"); return mode }

// ID returns the object id, or "" if absent.
func (s State) ID() string { _, id, _ := strings.Cut(string(s), ":"); return id }

// Regular says whether this is an ordinary file, rather than a symlink, a submodule or nothing.
func (s State) Regular() bool { return strings.HasPrefix(string(s), "100") }

// Submodule says whether the id is a commit of another repository.
func (s State) Submodule() bool { return s.Mode() == "160000" }

// Excerpted starts the id of a content that was pieced together from a patch. No blob has such an id, so what a
// patch earns never covers a file.
const Excerpted = "patch-"

func (s State) blob() bool {
	return s != Absent && !s.Submodule() && !strings.HasPrefix(s.ID(), Excerpted)
}

// Step is one file going from one content to another.
type Step struct {
	Path Path  `json:"path"`
	From Path  `json:"from,omitempty"` // the old path, for a rename
	Old  State `json:"old"`
	New  State `json:"new"`
}

// OldPath returns where the old content was.
func (s Step) OldPath() Path { return cmp.Or(s.From, s.Path) }

// node is a file at one content: what steps lead from and to.
type node struct {
	path  Path
	state State
}

func (s Step) start() node { return node{s.OldPath(), s.Old} }
func (s Step) end() node   { return node{s.Path, s.New} }

func between(a, b node) Step {
	s := Step{Path: b.path, Old: a.state, New: b.state}
	if a.path != b.path {
		s.From = a.path
	}
	return s
}

// Change is what differs between two trees.
type Change struct {
	Base  string // the older commit or tree; empty if there is none to compare with
	Files []Step // sorted by path; a rename is a deletion and an addition

	renames map[Path]Step // under both paths; found on first need
}

// File returns the step of one path.
func (c *Change) File(path Path) (Step, bool) {
	i, ok := slices.BinarySearchFunc(c.Files, path, func(s Step, p Path) int { return cmp.Compare(s.Path, p) })
	if !ok {
		return Step{}, false
	}
	return c.Files[i], true
}

// Branch is the work that a judged change is part of.
type Branch struct {
	Name    string
	Work    Work
	Change  *Change // from where the work began to the judged tree
	Shipped bool    // it began on a base branch, whose content is not this work's to answer for
	Firm    bool    // where it began is known, not guessed, so going back there needs no review
}
