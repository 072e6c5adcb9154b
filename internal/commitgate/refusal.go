package commitgate

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"gitreview/gate"
	"gitreview/hooks"
	"gitreview/internal/fault"
	"gitreview/internal/git"
	"gitreview/internal/render"
	"gitreview/internal/subject"
	"gitreview/notes"
)

// An editor shows one line of a refusal, so each of these holds the reason and the command that mends it.

func blocked(s *subject.Subject, blockers []gate.Finding) error {
	// A built-in check's finding is not in the notes until something puts it there, and dismiss looks there.
	_ = s.Notes.Write("built-in checks", func(b *notes.Batch) error {
		for _, f := range gate.Select(blockers, gate.Finding.Automatic) {
			b.Raise(f.Dossier.Raises[0])
		}
		return nil
	})
	f := blockers[0]
	return fault.NotPassed.Errorf("commit refused: %s (%s: %s); fix and run %s, or git review dismiss %s --reason TEXT",
		render.Count(len(blockers), "open blocker"), f.Where(), f.Title, mending(s), f.ID)
}

func unreviewed(s *subject.Subject, missing []gate.Path) error {
	files := render.Some(missing, 3)
	hook, sure := formatter(s)
	switch {
	case sure:
		return fault.NotPassed.Errorf("commit refused: the repository's pre-commit hook (%s) changed what was staged, so %s is not reviewed; run %s", hook, files, withFormat(s))
	case hook != "":
		return fault.NotPassed.Errorf("commit refused: %s changed after the review, perhaps by a formatter in the pre-commit hook (%s); run %s", files, hook, withFormat(s))
	}
	return fault.NotPassed.Errorf("commit refused: not reviewed: %s; run %s", files, mending(s))
}

func withFormat(s *subject.Subject) string {
	if command := mending(s); !strings.HasSuffix(command, "--staged") {
		return command
	}
	return "git review --staged --pre-commit"
}

// formatter names the repository's own pre-commit hook if that may be why reviewed files no longer are. Our shim
// tells what was staged before a hook that it chains; under a hook manager there is only the last review to go by.
func formatter(s *subject.Subject) (name string, sure bool) {
	status, _ := hooks.Inspect(s.Dir)
	if before := os.Getenv("GIT_REVIEW_STAGED"); before != "" {
		if changes, _ := s.Repo.Diff(before, git.Index); len(changes) > 0 {
			return cmp.Or(status.Own, "pre-commit"), true
		}
		return "", false
	}
	code, _ := s.Task()
	task, _ := s.Notes.Task(code, 1)
	if last, ok := task.Last(); ok && last.Base == s.From && last.Tree != s.Tree && status.Manager != "" {
		return cmp.Or(status.Own, status.Manager), false
	}
	return "", false
}

// mending returns the review that covers this kind of commit. Git tells the kind by the index that it hands the hook.
func mending(s *subject.Subject) string {
	if s.Tree != git.Index && s.Kind != subject.Staged {
		return s.Command()
	}
	scope := subject.Scope{Kind: subject.Staged}
	switch index := filepath.Base(os.Getenv("GIT_INDEX_FILE")); {
	case index == "index.lock": // commit --all
		scope.Kind = subject.WorkTree
	case strings.HasPrefix(index, "next-index-"): // commit PATH
		scope.Kind = subject.WorkTree
		for _, f := range s.Files {
			path, _ := filepath.Rel(cmp.Or(os.Getenv("GIT_PREFIX"), "."), string(f.Path))
			scope.Paths = append(scope.Paths, filepath.ToSlash(path))
		}
		if len(scope.Paths) > 8 {
			scope.Paths = nil
		}
	}
	return scope.Command()
}

// laterReview returns the review that will close the gap that this commit leaves.
func laterReview(s *subject.Subject) string {
	base, _ := s.Base()
	return subject.Scope{Kind: subject.Branch, Ref: cmp.Or(base.Name, render.Short(s.From))}.Command()
}
