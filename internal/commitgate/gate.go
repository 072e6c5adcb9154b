// Package commitgate owns what the hooks do: it decides whether a commit may be made, and says how to mend a refusal.
package commitgate

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"gitreview/gate"
	"gitreview/internal/config"
	"gitreview/internal/fault"
	"gitreview/internal/git"
	"gitreview/internal/render"
	"gitreview/internal/review"
	"gitreview/internal/subject"
	"gitreview/notes"
)

// Outcome is what the gate has to say. With an error of kind NotPassed, the error is the one line that matters and
// the outcome holds the details.
type Outcome struct {
	Verdict gate.Verdict
	Notes   []string
	Review  *review.Report // if the hook ran one
}

// Names lists the hooks that guard a commit.
var Names = []string{"pre-commit", "commit-msg"}

// Hook decides on the commit that git is making. The request is for a review, should the policy have the hook run one.
func Hook(ctx context.Context, name string, req review.Request) (Outcome, error) {
	if !slices.Contains(Names, name) {
		return Outcome{}, fault.Unknown("hook", name, Names)
	}
	if os.Getenv(subject.Inside) != "" {
		return Outcome{}, nil
	}
	w, err := subject.OpenInHook(".")
	defer w.Close() //nolint:staticcheck // an error is about the settings, and leaves a workspace
	var out Outcome
	if Skipping() { // needs neither settings nor policy, so that a commit can mend them
		out.Notes = []string{bypassStaged(w)}
	} else if out, err = judge(ctx, w, err, req); err != nil {
		return out, err
	}
	if name == "pre-commit" {
		leavePass()
	}
	return out, nil
}

func judge(ctx context.Context, w *subject.Workspace, err error, req review.Request) (Outcome, error) {
	var s *subject.Subject
	if err == nil {
		s, err = w.Commit()
	}
	if err != nil {
		if _, outside := w.Repo.Layout(); outside != nil {
			return Outcome{}, outside
		}
		return Outcome{}, fmt.Errorf("%w (REVIEW_SKIP=1 git commit goes past the gate)", err)
	}
	out, err := Decide(s)
	if out.Verdict.Passed || s.Settings.Gate.OnMissing != config.OnMissingReview {
		return out, err
	}
	req.Scope, req.IfNeeded = subject.Scope{Kind: subject.Staged}, true
	if s, err = w.Select(req.Scope); err != nil {
		return Outcome{}, err
	}
	report, err := review.Of(ctx, s, req)
	if err != nil {
		return Outcome{}, err
	}
	if s, err = w.Commit(); err != nil { // the index may have moved while the seats worked
		return Outcome{}, err
	}
	out, err = Decide(s)
	if out.Review = report; err != nil && len(out.Verdict.Blockers()) == 0 && len(report.Errors) > 0 {
		err = fault.Undecided.Errorf("commit refused: its review did not complete (%s); run %s", report.Errors[0], mending(s))
	}
	return out, err
}

// Decide applies the commit gate to a change.
func Decide(s *subject.Subject) (out Outcome, err error) {
	s.Question.Forgive, s.Question.Waive = true, true
	if out.Verdict, err = s.Judge.Decide(s.Question); err != nil {
		return out, err
	}
	missing := paths(out.Verdict.In(gate.Missing))
	switch {
	case len(out.Verdict.Blockers()) > 0:
		return out, blocked(s, out.Verdict.Blockers())
	case len(missing) > 0 && s.Settings.Gate.OnMissing == config.OnMissingWarn:
		out.Notes = append(out.Notes, "warning: not reviewed: "+render.Some(missing, 3)+"; check will want "+laterReview(s))
	case len(missing) > 0:
		return out, unreviewed(s, missing)
	case len(out.Verdict.In(gate.FollowUp)) > 0:
		out.Notes = append(out.Notes, "a small follow-up ("+render.Count(out.Verdict.FollowUpLines, "line")+" since the review) goes in unreviewed; check will want "+laterReview(s))
	}
	if waived := paths(out.Verdict.In(gate.Waived)); len(waived) > 0 {
		out.Notes = append(out.Notes, "waived, and not reviewed: "+render.Some(waived, 3))
	}
	return out, nil
}

func paths(files []gate.FileVerdict) (list []gate.Path) {
	for _, f := range files {
		list = append(list, f.Path)
	}
	return list
}

// Skipping says whether the user asked to go past the gate.
func Skipping() bool {
	return slices.Contains([]string{"1", "true", "yes"}, strings.ToLower(os.Getenv("REVIEW_SKIP")))
}

func bypassStaged(w *subject.Workspace) string {
	head, _ := w.Head()
	from, err := w.OrEmpty(head)
	var changes []git.Change
	if err == nil {
		changes, err = w.Repo.Diff(from, git.Index)
	}
	if err != nil {
		return "REVIEW_SKIP: gate bypassed, but that could not be recorded: " + err.Error()
	}
	return Bypass(w, from, subject.Steps(changes))
}

// Bypass records that a change went past the gate, and returns a line for the user. It is the way out when all else
// fails, so it does not fail; check catches the content either way.
func Bypass(w *subject.Workspace, from string, files []gate.Step) string {
	manifest := notes.Manifest(files)
	err := w.Notes.Write("bypass", func(b *notes.Batch) (err error) {
		record := notes.Bypass{Base: from, By: w.Repo.Ident(), Time: time.Now().UTC().Format(notes.TimeFormat)}
		if record.Diff, err = b.ID(manifest); err != nil {
			return err
		}
		record.Task, _ = w.Task()
		record.Branch, _ = w.Branch()
		for _, f := range files[:min(len(files), 20)] {
			record.Paths = append(record.Paths, f.Path)
		}
		known, err := b.Diff(record.Diff)
		same := func(other notes.Bypass) bool { return other.Base == from && other.Branch == record.Branch }
		if len(files) > 0 && !slices.ContainsFunc(known.Bypasses, same) { // both hooks may come here for one commit
			b.Bypass(record, manifest)
		}
		return err
	})
	if err != nil {
		return "REVIEW_SKIP: gate bypassed, but that could not be recorded: " + err.Error()
	}
	return "REVIEW_SKIP: gate bypassed, and recorded; git review check will still want a review"
}
