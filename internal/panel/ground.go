package panel

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"gitreview/gate"
	"gitreview/internal/config"
	"gitreview/internal/fault"
	"gitreview/internal/git"
	"gitreview/internal/picture"
	"gitreview/internal/render"
	"gitreview/internal/spool"
	"gitreview/internal/subject"
	"gitreview/lenses"
	"gitreview/notes"
)

// Grounding is what the seats were given besides the topic.
type Grounding struct {
	Change  string   `json:"change,omitempty"` // such as "staged changes"
	Diff    string   `json:"diff,omitempty"`   // its diff id
	Tree    string   `json:"tree,omitempty"`   // what the snapshot holds; empty outside a repository
	Files   []string `json:"files,omitempty"`
	Skipped []string `json:"skipped,omitempty"` // named to the seats, each with why it is not shown
	Images  []string `json:"images,omitempty"`
}

// grounding adds what it takes to give the seats the same again.
type grounding struct {
	Grounding
	Scope     string     `json:"scope,omitempty"`
	Sections  []section  `json:"sections,omitempty"`
	NeverSend [][]string `json:"never_send,omitempty"`
	WorkTree  string     `json:"work_tree,omitempty"`
	GitDir    string     `json:"git_dir,omitempty"`
	Copies    []string   `json:"image_copies,omitempty"` // their names in the session, by content
}

// section is one file's diff.
type section struct {
	Name string    `json:"name"`
	Path gate.Path `json:"path"`
	From gate.Path `json:"from"`
	Text string    `json:"text"`
}

const contextLines = 3

// ground fixes what the seats will see. It returns the credentials that keep it from being sent, if there are any.
func (r *run) ground() (held []gate.Finding, err error) {
	if err := r.takeImages(); err != nil {
		return nil, err
	}
	w, err := r.enter()
	if err != nil {
		return nil, err
	}
	if r.Language = r.user.Language; w == nil {
		return nil, nil
	}
	var s *subject.Subject
	if r.req.Scope.Kind == "" {
		s, err = w.AtHead()
	} else {
		s, err = w.Select(r.req.Scope)
	}
	if err != nil {
		return nil, err
	}
	g := &r.Ground
	if g.NeverSend, err = s.NeverSend(); err != nil {
		return nil, err
	}
	if r.work != nil {
		layout, _ := w.Repo.Layout() // it was read when the workspace opened
		g.WorkTree, g.GitDir = layout.Top, layout.CommonDir
		if g.Tree, err = w.Repo.Lookup(s.Readable() + "^{tree}"); err != nil {
			return nil, err
		}
	}
	if s.Kind != "" {
		return r.takeChange(s)
	}
	if edited, _ := w.Repo.Uncommitted(); len(edited) > 0 { // only a hint, so a failure does not matter
		r.notice("the seats read HEAD, without your edits to " + render.Some(edited, 3) + "; --diff or --staged shows them those")
	}
	return nil, nil
}

// enter reads the settings and the task, and returns the workspace that a change is selected in, if any. Outside a
// repository a patch gets an empty one, so that it is held to the same rules.
func (r *run) enter() (w *subject.Workspace, err error) {
	dir, kind := cmp.Or(r.req.Dir, "."), r.req.Scope.Kind
	if w, err = subject.Open(dir, r.req.Task); err == nil {
		r.work, r.user, r.cleanups = w, w.User, append(r.cleanups, w.Close)
		r.Task, err = w.Task()
		return w, err
	}
	if kind != "" && kind != subject.Patch || !git.Absent(dir) {
		return nil, err
	}
	if r.Task, err = subject.TaskCode(r.req.Task); err != nil {
		return nil, err
	}
	if r.user, err = config.Load(); err != nil || kind == "" {
		return nil, err
	}
	if dir, err = os.MkdirTemp("", "git-review-patch-"); err != nil {
		return nil, err
	}
	r.cleanups = append(r.cleanups, func() { _ = os.RemoveAll(dir) })
	if err := git.InitBare(dir); err != nil {
		return nil, err
	}
	if w, err = subject.Open(dir, r.req.Task); err == nil {
		r.cleanups = append(r.cleanups, w.Close)
	}
	return w, err
}

func (r *run) takeChange(s *subject.Subject) (held []gate.Finding, err error) {
	g, change := &r.Ground, s.Question.Change
	if len(change.Files) == 0 {
		return nil, fault.Usage.Errorf("there is nothing in the %s; choose another change, or ask without one", s.Label)
	}
	if err := s.CheckLimits(); err != nil {
		return nil, err
	}
	g.Scope, g.Change = s.Kind, s.Label
	if g.Diff, err = s.DiffID(); err != nil {
		return nil, err
	}
	if held, err = r.credentials(s); err != nil || len(held) > 0 {
		return held, err
	}
	withheld, shown := subject.Withhold(g.NeverSend), map[gate.Step]bool{}
	for _, f := range change.Files {
		unit, reason := s.Judge.Unit(change, f), s.Judge.Skip(f)
		if withheld.Match(unit.Path) || withheld.Match(unit.OldPath()) {
			reason = gate.SkipNeverSend
		}
		if reason != "" {
			g.skip(f.Path, reason)
		} else if !shown[unit] {
			shown[unit] = true
			diff := lenses.NewSection(new(spool.Spool), s.Judge, unit, contextLines, nil)
			text, _ := diff.Piece(0, diff.Len()).Text() // it is in memory
			g.Files, g.Sections = append(g.Files, diff.Name), append(g.Sections, section{diff.Name, unit.Path, unit.OldPath(), text})
		}
	}
	if len(s.Untracked) > 0 {
		r.notice("untracked, and not sent (add --untracked): " + render.Some(s.Untracked, 3))
	}
	return nil, s.Judge.Err()
}

func (g *grounding) skip(path gate.Path, reason string) {
	g.Skipped = append(g.Skipped, lenses.Name(path)+" ("+reason+")")
}

// withhold adds never_send lists to those that the session began with.
func (g *grounding) withhold(lists [][]string) {
	for _, list := range lists {
		if !slices.ContainsFunc(g.NeverSend, func(known []string) bool { return slices.Equal(known, list) }) {
			g.NeverSend = append(g.NeverSend, list)
		}
	}
	withheld, sections := subject.Withhold(g.NeverSend), g.Sections
	g.Files, g.Sections = nil, nil
	for _, s := range sections {
		if withheld.Match(s.Path) || withheld.Match(s.From) {
			g.skip(s.Path, gate.SkipNeverSend)
		} else {
			g.Files, g.Sections = append(g.Files, s.Name), append(g.Sections, s)
		}
	}
}

// credentials returns those that a change adds, and files them so that a false one can be dismissed.
func (r *run) credentials(s *subject.Subject) ([]gate.Finding, error) {
	s.Question.Search = gate.Everywhere
	verdict, err := s.Judge.Decide(s.Question)
	held := verdict.Credentials()
	if err != nil || len(held) == 0 || r.work == nil || r.req.DryRun {
		return held, err
	}
	err = s.Notes.Write("panel: built-in checks", func(b *notes.Batch) error {
		for _, f := range held {
			b.Automatic(f, s.Manifest())
		}
		return nil
	})
	if err != nil {
		r.notice(err.Error())
	}
	return held, nil
}

func (r *run) takeImages() error {
	var set picture.Set
	r.cleanups = append(r.cleanups, set.Close)
	if err := set.Add(r.req.Images...); err != nil {
		return err
	}
	for _, file := range set.Files {
		r.images, r.Ground.Copies = append(r.images, file), append(r.Ground.Copies, filepath.Base(file))
	}
	for _, name := range r.req.Images {
		path, _ := filepath.Abs(name) // it has just been read by that path
		r.Ground.Images = append(r.Ground.Images, path)
	}
	return nil
}
