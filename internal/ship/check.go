// Package ship owns the read-only answers about a branch: whether it may ship, where the staged change stands, and
// what covers each commit.
package ship

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gitreview/gate"
	"gitreview/internal/fault"
	"gitreview/internal/render"
	"gitreview/internal/share"
	"gitreview/internal/subject"
	"gitreview/notes"
)

// ErrNothing is in the error for a branch that has no commit of its own.
var ErrNothing = errors.New("nothing to check")

// Request is what check is asked. Its floors tighten the policy, and all must hold.
type Request struct {
	Base         string // empty for the default
	Head         string // empty for HEAD
	Pull         string // the pull request that Base and Head stand for
	Forced       bool   // a review of it needs --force
	Remote       string // that it is on
	Synced       bool   // the remote's records have just been fetched
	MinRoles     int
	MinModels    int
	MinIter      int
	MaxDismissed *int
}

// Decision is whether a branch may ship. Its JSON form is a public interface.
type Decision struct {
	V          int            `json:"v"`
	Task       string         `json:"task"`
	Passed     bool           `json:"passed"`
	Base       string         `json:"base"` // the merge-base
	Head       string         `json:"head"`
	Iterations int            `json:"iterations"`
	Roles      []string       `json:"roles"`
	Models     []string       `json:"models"`
	Uncovered  []Uncovered    `json:"uncovered"`
	Blockers   []gate.Finding `json:"blockers"`
	Dismissed  []gate.Finding `json:"dismissed"`
	Reasons    []string       `json:"reasons"`

	BaseName     string         `json:"base_name"`
	Policy       string         `json:"policy"`
	Commits      int            `json:"commits"`
	Files        int            `json:"files"`
	Skipped      []Skipped      `json:"skipped"`
	Bypasses     []notes.Bypass `json:"bypasses"`
	Waivers      []gate.Waiver  `json:"waivers"`
	Signed       bool           `json:"require_signature"`
	Prompts      []string       `json:"prompts"`
	Uncommitted  []gate.Path    `json:"uncommitted"`
	SelfReported *gate.Reliance `json:"self_reported,omitempty"`
	Notices      []string       `json:"notices,omitempty"`
	Next         string         `json:"next,omitempty"`

	Coverage []gate.FileVerdict `json:"-"` // each file, with all who saw it
}

// Uncovered is a file that has not been seen enough.
type Uncovered struct {
	Path       gate.Path `json:"path"`
	Roles      []string  `json:"roles"` // those that it lacks
	CoveredBy  []string  `json:"covered_by"`
	Models     int       `json:"models"`
	NeedModels int       `json:"min_models"`
}

// Skipped is a file that needs no role.
type Skipped struct {
	Path   gate.Path `json:"path"`
	Reason string    `json:"reason"`
}

// Err returns the outcome as an error with no text, or nil for a pass.
func (d *Decision) Err() error {
	if d.Passed {
		return nil
	}
	return fault.NotPassed.Silent()
}

// Check decides whether what is committed may ship. It calls no model and writes nothing.
func Check(w *subject.Workspace, req Request) (*Decision, error) {
	s, err := Branch(w, req.Base, req.Head)
	if err != nil {
		return nil, err
	}
	s.Pull, s.Forced = req.Pull, req.Forced
	s.Question.Search, s.Question.Floor = gate.Applying, gate.Need{MinRoles: req.MinRoles, MinModels: req.MinModels}
	s.Question.Waive = true
	v, err := s.Judge.Decide(s.Question)
	if err != nil {
		return nil, err
	}
	commits, err := History(s)
	if err != nil {
		return nil, err
	}
	hidden := buried(s, commits, v.Findings)
	if err := s.Judge.Err(); err != nil {
		return nil, err
	}
	v.Findings = append(v.Findings, hidden...)
	d := describe(s, v)
	if d.SelfReported, err = s.Judge.Reliance(s.Question, v); err != nil {
		return nil, err
	}
	if d.Task, err = w.Task(); err != nil {
		return nil, err
	}
	task, err := s.Records.Task(d.Task, 2)
	if err == nil && d.Signed && task.Total < max(req.MinIter, 1) { // signed ones are counted, since their numbers rest on the others
		task, err = s.Records.Task(d.Task, notes.Every)
	}
	if err != nil {
		return nil, err
	}
	d.Iterations = task.Total
	if w.Named() && !d.waivedFor() {
		req.MinIter = max(req.MinIter, 1)
	}
	if d.Iterations < req.MinIter && task.Doubt != nil {
		return nil, task.Doubt
	}
	if d.judge(s, req, hidden); !req.Synced && strings.HasPrefix(d.Next, s.Again()) { // someone else may have paid for that review
		if fetch := share.FetchCommand(w, req.Remote); fetch != "" {
			d.Next = fetch + " && " + d.Next
		}
	}
	if err := d.addContext(s, req, commits); err != nil {
		return nil, err
	}
	d.Passed = v.Passed && len(d.Reasons) == 0
	return d, nil
}

// buried returns the credentials that only the commits hold, each once, and none that is known already.
func buried(s *subject.Subject, commits []Commit, known []gate.Finding) (found []gate.Finding) {
	for _, c := range slices.Backward(commits) {
		for _, f := range s.Buried(c.Commit, c.Files) {
			if same := func(other gate.Finding) bool { return other.ID == f.ID }; !slices.ContainsFunc(known, same) && !slices.ContainsFunc(found, same) {
				found = append(found, f)
			}
		}
	}
	return found
}

// Branch returns what a head would bring to its base.
func Branch(w *subject.Workspace, ref, head string) (s *subject.Subject, err error) {
	if head == "" {
		if head, err = w.Head(); err != nil {
			return nil, err
		}
	}
	if head == "" {
		return nil, fault.Undecided.Errorf("there is no commit yet; commit first, or see where the staged change stands with git review status")
	}
	base, err := findBase(w, ref, head)
	if err != nil {
		return nil, err
	}
	return w.Ship(base, head)
}

func findBase(w *subject.Workspace, ref, head string) (subject.Base, error) {
	if ref != "" {
		return w.NamedBase(ref, head)
	}
	base, err := w.DefaultBase(head)
	switch {
	case err != nil:
		return base, err
	case !base.Firm && w.Named():
		task, _ := w.Task()
		return base, fault.Undecided.Errorf("no base to compare with: there is no upstream or other default branch, and no sign here of where task %s began%s; name one with --base REF", task, nearMiss(w, task))
	case !base.Firm:
		return base, fault.Undecided.Errorf("no base to compare with: there is no upstream or other default branch; name one with --base REF, or name the task")
	case base.Fork == head:
		return base, fault.Undecided.Errorf("%w: there is no commit here that %s lacks; commit your work, or name another base with --base REF", ErrNothing, base.Name)
	}
	return base, w.Joined(base)
}

// nearMiss suggests the task that a mistyped one may stand for.
func nearMiss(w *subject.Workspace, task string) string {
	names, _ := w.Notes.Tasks(32)
	if best, near := fault.Nearest(task, names); near && best != task {
		return fmt.Sprintf(" (did you mean %s?)", best)
	}
	return ""
}

func describe(s *subject.Subject, v gate.Verdict) *Decision {
	seen := s.Judge.Seen(s.Question, v)
	cover := seen.Cover()
	d := &Decision{
		V: 1, Base: s.From, Head: s.Head, BaseName: s.Ref, Policy: s.PolicySource(), Files: len(s.Files),
		Roles: cover.Roles(), Models: append([]string{}, cover.By...), Prompts: append([]string{}, cover.Prompts...),
		Blockers: v.Blockers(), Dismissed: gate.Select(v.Findings, func(f gate.Finding) bool { return f.State == gate.Dismissed }),
		Waivers: waiversIn(v), Signed: s.Settings.Gate.RequireSignature,
		Uncovered: uncovered(v), Reasons: []string{}, Skipped: []Skipped{}, Uncommitted: []gate.Path{}, Coverage: seen.Files,
	}
	for _, f := range v.In(gate.Skipped) {
		d.Skipped = append(d.Skipped, Skipped{f.Path, f.Reason})
	}
	return d
}

func uncovered(v gate.Verdict) []Uncovered {
	list := []Uncovered{}
	for _, f := range v.In(gate.Missing) {
		list = append(list, Uncovered{f.Path, append([]string{}, f.Lacking...), f.Cover.Roles(), f.Cover.Width, f.Need.MinModels})
	}
	return list
}

// judge gives every reason against shipping, and the command that mends the first.
func (d *Decision) judge(s *subject.Subject, req Request, hidden []gate.Finding) {
	review := s.Again()
	fail := func(mend, format string, args ...any) {
		d.Reasons, d.Next = append(d.Reasons, fmt.Sprintf(format, args...)), cmp.Or(d.Next, mend)
	}
	if n := len(d.Blockers); n > 0 {
		mend := fmt.Sprintf(`fix the blockers, then review and commit the fix (git review checkpoint%s does both); if one is wrong: git review dismiss %s --reason "..."`, s.TaskFlag(), d.Blockers[0].ID)
		now, _ := s.Sighting()
		if _, edited := s.Judge.Unasked(d.Blockers[0], now); edited { // perhaps it is fixed, and no seat has been asked
			mend = review
		}
		if id := d.Blockers[0].ID; slices.ContainsFunc(hidden, func(f gate.Finding) bool { return f.ID == id }) {
			mend = fmt.Sprintf(`revoke the credential, and squash it out of the history: git reset --soft %s && git commit; if it is not one: git review dismiss %s --reason "..."`, render.Short(d.Base), id)
		}
		fail(mend, "%s", render.Count(n, "open blocker"))
	}
	if n := len(d.Uncovered); n > 0 {
		fail(review+d.boardFor(req), "%s not fully reviewed", render.Count(n, "file"))
	}
	switch {
	case d.Iterations == 0 && s.Named() && req.MinIter > 0:
		hint := nearMiss(s.Workspace, d.Task)
		if hint != "" {
			review = "check the task's name; if it is right, " + review
		}
		fail(review, "task %s has no review%s", d.Task, hint)
	case d.Iterations < req.MinIter:
		fail("go on with the task: each reviewed diff is one iteration", "task %s has %s, and --min-iter is %d", d.Task, render.Count(d.Iterations, "iteration"), req.MinIter)
	}
	if n := len(d.Dismissed); req.MaxDismissed != nil && n > *req.MaxDismissed {
		fail("git review reopen "+d.Dismissed[0].ID+", and fix it", "%s, and --max-dismissed is %d", render.Count(n, "dismissed finding"), *req.MaxDismissed)
	}
}

// boardFor returns the flags that make a review meet floors which it would not know of.
func (d *Decision) boardFor(req Request) (flags string) {
	var roles []string
	for _, f := range d.Uncovered {
		roles = append(roles, f.Roles...)
	}
	if slices.Sort(roles); req.MinRoles > 0 && len(roles) > 0 {
		flags = " --role " + strings.Join(slices.Compact(roles), ",")
	}
	if slices.ContainsFunc(d.Uncovered, func(f Uncovered) bool { return req.MinModels > max(1, f.Models) }) {
		flags += " -m ANOTHER_MODEL"
	}
	return flags
}

// addContext adds what a person should know before shipping, though it decides nothing.
func (d *Decision) addContext(s *subject.Subject, req Request, commits []Commit) (err error) {
	d.Commits = len(commits)
	if d.Bypasses, err = bypasses(s, commits); err != nil {
		return err
	}
	if layout, _ := s.Repo.Layout(); layout.Top == "" || req.Head != "" {
		return nil
	}
	edited, err := s.Repo.Uncommitted()
	for _, path := range edited {
		d.Uncommitted = append(d.Uncommitted, gate.Path(path))
	}
	d.Notices = append(d.Notices, s.Differences()...)
	return err
}
