// Package ledger owns looking up and deciding what the notes hold: findings, iterations and tasks.
package ledger

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"gitreview/gate"
	"gitreview/internal/checks"
	"gitreview/internal/fault"
	"gitreview/internal/git"
	"gitreview/internal/subject"
	"gitreview/notes"
)

// The ways by which a decision comes in.
const (
	ViaTerminal  = "terminal"
	ViaScript    = "script"
	ViaMCP       = "mcp"
	ViaDashboard = "dashboard"
)

// Standing returns every finding that applies to the branch, with what is staged, as it stands there.
func Standing(w *subject.Workspace) ([]gate.Finding, error) {
	if layout, err := w.Repo.Layout(); layout.Top == "" {
		return nil, err
	}
	s, err := w.Commit()
	if err != nil {
		return nil, err
	}
	s.Question.Search = gate.Everywhere
	findings := s.Judge.Findings(s.Question)
	return findings, s.Judge.Err()
}

// staged returns the staged change, for the sake of its policy; nil where there is no index, or the policy is broken.
func staged(w *subject.Workspace) *subject.Subject {
	if s, err := w.Commit(); err == nil {
		return s
	}
	return nil
}

// Counted returns the records that count under HEAD's policy. Where that is broken they all do, so that they can be read.
func Counted(w *subject.Workspace) *notes.View {
	if s, err := w.AtHead(); err == nil {
		return s.Records
	}
	return w.Notes.View(func() (notes.Trust, error) { return nil, nil })
}

// Find returns findings by id. One that applies here is as it stands here, and may be named by a prefix.
func Find(w *subject.Workspace, ids []string) ([]gate.Finding, error) { return find(w, ids, false) }

// find is Find. With anyBase it also looks for a credential in the commits before the branch, which is slower.
func find(w *subject.Workspace, ids []string, anyBase bool) (found []gate.Finding, err error) {
	standing, _ := Standing(w) // a broken policy must not keep a finding from being read
	slices.SortFunc(standing, func(a, b gate.Finding) int { return strings.Compare(a.ID, b.ID) })
	records := Counted(w)
	for _, id := range ids {
		id = strings.ToLower(id)
		at, _ := slices.BinarySearchFunc(standing, id, func(f gate.Finding, id string) int { return strings.Compare(f.ID, id) })
		matches := func(i int) bool { return i < len(standing) && strings.HasPrefix(standing[i].ID, id) }
		if len(id) >= 4 && matches(at) && !matches(at+1) {
			found = append(found, standing[at])
			continue
		}
		d, err := records.Dossier(id)
		if err != nil {
			return nil, err
		}
		if len(d.Raises) == 0 {
			d = buried(w, id, anyBase)
		}
		if len(d.Raises) == 0 {
			return nil, unknownFinding(id, standing)
		}
		found = append(found, gate.Recall(d))
	}
	return found, nil
}

// pastBranch is how many more commits are searched, for the sake of a check that was given another base.
const pastBranch = 200

// buried returns what there is on a credential that only an earlier commit holds. Check writes nothing, so that is in no
// note until it is decided. What cannot be read is not found.
func buried(w *subject.Workspace, id string, anyBase bool) gate.Dossier {
	s := staged(w)
	if s == nil || s.Head == "" || len(id) != gate.IDDigits {
		return gate.Dossier{}
	}
	commits, _ := s.Commits()
	if anyBase {
		commits, _ = w.Repo.Log("--max-count="+strconv.Itoa(len(commits)+pastBranch), s.Head)
	}
	changes, _ := w.Repo.ChangesOf(commits)
	for _, c := range commits {
		for _, f := range s.Buried(c, subject.Steps(changes[c.ID])) {
			if f.ID == id {
				return f.Dossier
			}
		}
	}
	return gate.Dossier{}
}

func unknownFinding(id string, standing []gate.Finding) error {
	var ids []string
	for _, f := range standing {
		ids = append(ids, f.ID)
	}
	if _, near := fault.Nearest(id, ids); near {
		return fault.Unknown("finding", id, ids)
	}
	return fault.Usage.Errorf("unknown finding %q; git review status lists the open ones, with their ids", id)
}

// Decided is the findings after a decision.
type Decided struct {
	V        int            `json:"v"`
	Action   string         `json:"action"`
	Findings []gate.Finding `json:"findings"`
}

const maxReason = 2000

// Reason makes a person's reason fit for the notes.
func Reason(text string) (string, error) {
	if text = strings.TrimSpace(text); len(text) > maxReason {
		return "", fault.Usage.Errorf("the reason is over the limit of %d bytes; shorten it", maxReason)
	}
	return checks.Mask("", text), nil
}

// Decide dismisses or reopens findings: all of them, or none.
func Decide(w *subject.Workspace, action string, ids []string, reason, via string) (*Decided, error) {
	reason, err := Reason(reason)
	switch {
	case err != nil:
		return nil, err
	case len(ids) == 0:
		return nil, fault.Usage.Errorf("no finding named; give its id, as in git review %s c41d09ab", action)
	case action == gate.Dismiss && reason == "":
		return nil, fault.Usage.Errorf(`a dismissal needs its reason; add --reason "..."`)
	}
	if s := staged(w); s != nil && action == gate.Dismiss {
		if err := s.MustCount(); err != nil {
			return nil, err
		}
	}
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	err = w.Notes.Write(action, func(b *notes.Batch) error {
		findings, err := find(w, ids, true)
		for _, f := range findings {
			d := f.Decide(action)
			d.Reason, d.By, d.Via, d.Time = reason, w.Repo.Ident(), via, time.Now().UTC().Format(notes.TimeFormat)
			if b.Decision(d); f.Automatic() {
				b.Raise(f.Dossier.Raises[0])
			}
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	findings, err := Find(w, ids)
	return &Decided{1, action, findings}, err
}

// resolveDiff returns the diff id that a name stands for: a diff id, whole or abbreviated, or a commit.
func resolveDiff(w *subject.Workspace, name string) (string, error) {
	if records, err := w.Notes.Note(strings.ToLower(name)); len(name) >= 40 && (len(records) > 0 || err != nil) {
		return strings.ToLower(name), err
	}
	if o, _ := w.Repo.Stat(name); o.Type == "blob" {
		return o.ID, nil
	}
	id, err := w.Repo.Resolve(name)
	if err != nil {
		return "", fault.Usage.Errorf("%q is not a finding, a diff id or a commit; git review task lists what was reviewed", name)
	}
	c, err := w.Repo.ReadCommit(id)
	if err != nil {
		return "", err
	}
	changes, err := w.Repo.ChangesOf([]git.Commit{c})
	if err != nil {
		return "", err
	}
	return w.Notes.ID(notes.Manifest(subject.Steps(changes[id])))
}
