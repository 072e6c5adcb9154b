package ship

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"gitreview/gate"
	"gitreview/internal/git"
	"gitreview/internal/subject"
	"gitreview/notes"
)

// Commit is one commit with what it changed against its first parent.
type Commit struct {
	git.Commit
	Files []gate.Step
	Diff  string
}

// History returns a branch's commits, newest first.
func History(s *subject.Subject) ([]Commit, error) {
	commits, err := s.Commits()
	if err != nil {
		return nil, err
	}
	return withChanges(s.Workspace, commits)
}

func withChanges(w *subject.Workspace, commits []git.Commit) (list []Commit, err error) {
	changes, err := w.Repo.ChangesOf(commits)
	for _, c := range commits {
		files := subject.Steps(changes[c.ID])
		id, failed := w.Notes.ID(notes.Manifest(files))
		list, err = append(list, Commit{c, files, id}), cmp.Or(err, failed)
	}
	return list, err
}

// bypasses returns those that let in one of the commits, and those made on this branch whose commit has since been rewritten.
func bypasses(s *subject.Subject, commits []Commit) ([]notes.Bypass, error) {
	branch, err := s.Workspace.Branch()
	if err != nil {
		return nil, err
	}
	found, err := s.Notes.Bypasses(branch)
	if err != nil {
		return nil, err
	}
	found = slices.DeleteFunc(found, func(b notes.Bypass) bool {
		touches := slices.ContainsFunc(b.Paths, func(p gate.Path) bool { _, ok := s.Question.Change.File(p); return ok })
		if !touches || b.Base == s.From {
			return !touches
		}
		shipped, _ := s.Repo.MergeBase(b.Base, s.From) // an old bypass on a long-lived branch is not this work's
		return shipped == b.Base && strings.HasSuffix(s.Ref, "/"+branch)
	})
	for _, c := range commits {
		diff, err := s.Notes.Diff(c.Diff)
		if err != nil {
			return nil, err
		}
		found = append(found, diff.Bypasses...)
	}
	slices.SortFunc(found, func(a, b notes.Bypass) int { return cmp.Or(cmp.Compare(a.Time, b.Time), cmp.Compare(a.Diff, b.Diff)) })
	return append([]notes.Bypass{}, slices.CompactFunc(found, func(a, b notes.Bypass) bool { return a.Time == b.Time && a.Diff == b.Diff })...), nil
}

// Log is commits with their coverage.
type Log struct {
	V       int     `json:"v"`
	Range   string  `json:"range"`
	Commits []Entry `json:"commits"`
}

// Entry is one commit's coverage.
type Entry struct {
	Commit     string      `json:"commit"`
	Subject    string      `json:"subject"`
	Diff       string      `json:"diff"`
	State      string      `json:"state"`
	Roles      []string    `json:"roles"`
	Models     []string    `json:"models"`
	Uncovered  []Uncovered `json:"uncovered"`
	Waived     []gate.Path `json:"waived"`   // let through unreviewed, in this commit or with the branch
	Blockers   []string    `json:"blockers"` // open at this commit, in the files that it changed
	Bypassed   bool        `json:"bypassed"`
	Checkpoint string      `json:"checkpoint,omitempty"` // its task
}

// The states of a commit.
const (
	Covered    = "covered"
	WithBranch = "covered with the branch" // its files were reviewed as part of the whole
	WithWaiver = "waived"                  // what was not reviewed has a waiver
	NotCovered = "uncovered"
)

const recentLog = 20

// ReadLog returns the commits of a range, A..B. A single revision stands for its latest commits, and none for the
// branch's, or where that has none, HEAD's latest.
func ReadLog(w *subject.Workspace, revs string) (*Log, error) {
	whole, commits, err := logRange(w, revs)
	if err != nil {
		return nil, err
	}
	var all gate.Verdict
	log := &Log{V: 1, Range: cmp.Or(revs, "HEAD"), Commits: []Entry{}}
	if whole != nil {
		whole.Question.Waive = true
		if all, err = whole.Judge.Decide(whole.Question); err != nil {
			return nil, err
		}
		log.Range = cmp.Or(revs, whole.Ref+"..HEAD")
	}
	for _, c := range commits {
		entry, err := logEntry(w, c, whole, all)
		if err != nil {
			return nil, err
		}
		log.Commits = append(log.Commits, entry)
	}
	return log, nil
}

func logRange(w *subject.Workspace, revs string) (whole *subject.Subject, commits []Commit, err error) {
	from, to, isRange := strings.Cut(revs, "..")
	if !isRange {
		from, to = "", revs
	}
	if head, err := w.Head(); revs == "" && head == "" {
		return nil, nil, err
	}
	head, err := w.Repo.Resolve(cmp.Or(strings.TrimPrefix(to, "."), "HEAD"))
	if err != nil {
		return nil, nil, err
	}
	if isRange {
		if whole, err = Branch(w, cmp.Or(from, "HEAD"), head); err != nil {
			return nil, nil, err
		}
	} else if revs == "" {
		whole, _ = Branch(w, "", head) // with no base there are still commits to show
	}
	if whole != nil {
		commits, err = History(whole)
		return whole, commits, err
	}
	latest, err := w.Repo.Log("--max-count="+strconv.Itoa(recentLog), head)
	if err != nil {
		return nil, nil, err
	}
	commits, err = withChanges(w, slices.DeleteFunc(latest, func(c git.Commit) bool { return c.Parent() != "" && !w.Repo.Has(c.Parent()) }))
	return nil, commits, err
}

func logEntry(w *subject.Workspace, c Commit, whole *subject.Subject, all gate.Verdict) (e Entry, err error) {
	s, err := w.OfCommit(c.Commit, c.Files, whole)
	if err != nil {
		return e, err
	}
	s.Question.Waive = true
	v, err := s.Judge.Decide(s.Question)
	if err != nil {
		return e, err
	}
	e = Entry{Commit: c.ID, Subject: c.Subject(), Diff: c.Diff, State: Covered, Uncovered: uncovered(v), Blockers: []string{}}
	cover, waived := v.Cover(), paths(v.In(gate.Waived))
	if lacking := paths(v.In(gate.Missing)); len(lacking) > 0 {
		among := func(state string) []gate.Path {
			return slices.DeleteFunc(paths(all.In(state)), func(p gate.Path) bool { return !slices.Contains(lacking, p) })
		}
		if e.State = NotCovered; whole != nil && len(among(gate.Missing)) == 0 {
			e.State, e.Uncovered, cover = WithBranch, []Uncovered{}, all.Cover()
			waived = append(waived, among(gate.Waived)...)
		}
	}
	if e.Waived = waived; len(waived) > 0 && e.State != NotCovered {
		e.State = WithWaiver
	}
	e.Roles, e.Models = cover.Roles(), append([]string{}, cover.By...)
	for _, f := range v.Blockers() {
		e.Blockers = append(e.Blockers, f.ID)
	}
	e.Checkpoint, _ = subject.CheckpointOf(c.Commit)
	diff, err := w.Notes.Diff(c.Diff)
	e.Bypassed = len(diff.Bypasses) > 0
	return e, err
}

func paths(files []gate.FileVerdict) []gate.Path {
	list := []gate.Path{}
	for _, f := range files {
		list = append(list, f.Path)
	}
	return list
}
