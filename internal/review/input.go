package review

import (
	"gitreview/gate"
	"gitreview/internal/fault"
	"gitreview/internal/render"
	"gitreview/internal/subject"
	"gitreview/lenses"
)

// checkSize refuses a change that is empty or past a limit.
func (r *run) checkSize() error {
	if len(r.files()) == 0 {
		return fault.Usage.Errorf("%w: %s", ErrEmpty, r.emptiness())
	}
	return r.CheckLimits()
}

func (r *run) emptiness() string {
	switch {
	case len(r.LeftOut) > 0:
		return "those paths match none of the " + r.Label + "; check them against git status"
	case r.Kind == subject.Staged:
		return "nothing is staged; stage a change with git add, or review unstaged edits with git review diff"
	case len(r.Untracked) > 0:
		return "no tracked file has changed; add --untracked to review " + render.Some(r.Untracked, 3)
	case r.Kind == subject.WorkTree:
		return "there are no uncommitted changes; review commits with git review --base REF or --rev REV"
	}
	return "no file differs in the " + r.Label + "; name other commits, or review uncommitted work with git review diff"
}

func (r *run) tryLens() (err error) {
	text, err := subject.ReadRegular(r.req.Lens, lenses.MaxSize)
	if err != nil {
		return fault.Usage.Errorf("%w; give --lens a Markdown file", err)
	}
	role := lenses.RoleOf(r.req.Lens)
	if len(r.req.Roles) == 1 {
		role = r.req.Roles[0]
	}
	if r.lenses, err = r.lenses.With(role, r.req.Lens, text); err != nil {
		return err
	}
	r.roles, r.req.Fresh, r.report.Trial = []string{role}, true, true
	r.Try(r.lenses, role)
	return nil
}

// comparePolicy says when the working copy's policy or lenses are not the ones in force, and learns what to withhold.
func (r *run) comparePolicy() error {
	for _, text := range r.Differences() {
		r.notice(text)
	}
	lists, err := r.NeverSend()
	r.withheld = subject.Withhold(lists)
	return err
}

// withholds says whether any policy in sight keeps a file from models.
func (r *run) withholds(path gate.Path) bool { return r.withheld.Match(path) }
