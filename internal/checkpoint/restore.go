package checkpoint

import (
	"cmp"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gitreview/gate"
	"gitreview/internal/fault"
	"gitreview/internal/git"
	"gitreview/internal/ledger"
	"gitreview/internal/render"
	"gitreview/internal/subject"
)

// Restored is what Restore did, or would do.
type Restored struct {
	V            int         `json:"v"`
	Task         string      `json:"task"`
	Checkpoint   Checkpoint  `json:"checkpoint"`
	Files        []gate.Path `json:"restored"`
	Others       []gate.Path `json:"untouched"`               // changed too, and not this task's
	Saved        string      `json:"saved,omitempty"`         // the ref that holds what was overwritten
	Recover      string      `json:"recover,omitempty"`       // the command that brings it back
	RecoverIndex string      `json:"recover_index,omitempty"` // and the staged versions, where those were different
	Reverts      []gate.Path `json:"reverts"`                 // restored files that later commits, other than the task's checkpoints, have changed
	Expired      []Expired   `json:"expired,omitempty"`       // earlier saves that were let go
	DryRun       bool        `json:"dry_run,omitempty"`
}

// Restore puts the files that the task's iterations reviewed, or the paths given, back as they were at checkpoint n,
// the latest for 0. It saves what it overwrites first, and moves no branch.
func Restore(w *subject.Workspace, n int, paths []string, dryRun bool) (*Restored, error) {
	if err := idle(w); err != nil {
		return nil, err
	}
	l, err := List(w)
	if err != nil {
		return nil, err
	}
	if len(l.Checkpoints) == 0 {
		return nil, fault.Usage.Errorf("task %s has no checkpoint on this branch; make one with git review checkpoint, or name the task with --task", l.Task)
	}
	if n = cmp.Or(n, len(l.Checkpoints)); n < 1 || n > len(l.Checkpoints) {
		return nil, fault.Usage.Errorf("task %s has no checkpoint %d; git review checkpoint list shows 1 to %d", l.Task, n, len(l.Checkpoints))
	}
	r := &restore{Workspace: w, Restored: &Restored{V: 1, Task: l.Task, Checkpoint: l.Checkpoints[n-1], DryRun: dryRun}, head: l.head}
	if err := r.choose(paths); err != nil {
		return nil, err
	}
	if err := r.findReverts(); err != nil {
		return nil, err
	}
	if dryRun || len(r.Files) == 0 {
		return r.Restored, nil
	}
	if err := r.save(); err != nil {
		return nil, err
	}
	if err := r.apply(); err != nil {
		return nil, fault.Undecided.Errorf("%w; what was there before is safe: %s", err, r.Recover)
	}
	r.Expired = expire(w.Repo, time.Now())
	return r.Restored, nil
}

type restore struct {
	*subject.Workspace
	*Restored
	head, index, top string
}

// choose sorts the files that differ from the checkpoint, in the index or on disk, into ours and the others.
func (r *restore) choose(paths []string) (err error) {
	layout, _ := r.Repo.Layout()
	r.top = layout.Top
	if r.index, err = r.Repo.IndexTree(); err != nil {
		return err
	}
	disk, err := r.Repo.Build(git.Index, func(index *git.Scratch) error { return index.AddWorkTree(true) })
	if err != nil {
		return err
	}
	changed, err := r.differing(disk, nil)
	if err != nil {
		return err
	}
	ours, err := r.reviewed()
	if len(paths) > 0 {
		if ours, err = r.differing(disk, paths); err == nil && len(ours) == 0 {
			err = r.known(paths)
		}
	}
	r.Files, r.Others = []gate.Path{}, []gate.Path{}
	for _, p := range slices.Sorted(maps.Keys(changed)) {
		if !ours[p] {
			r.Others = append(r.Others, p)
			continue
		}
		r.Files = append(r.Files, p)
		if err := r.clear(p, ours); err != nil {
			return err
		}
	}
	return err
}

func (r *restore) differing(disk string, paths []string) (map[gate.Path]bool, error) {
	files := map[gate.Path]bool{}
	for _, tree := range []string{r.index, disk} {
		changes, err := r.Repo.Diff(r.Checkpoint.Commit, tree, paths...)
		if err != nil {
			return nil, err
		}
		for _, c := range changes {
			if c.Old.Mode != git.ModeSubmodule && c.New.Mode != git.ModeSubmodule { // another repository's work is not ours to move
				files[gate.Path(c.Path)] = true
			}
		}
	}
	return files, nil
}

// known refuses paths that match no file of the checkpoint.
func (r *restore) known(paths []string) error {
	empty, _ := r.Repo.EmptyTree()
	files, err := r.Repo.Diff(empty, r.Checkpoint.Commit, paths...)
	if err == nil && len(files) == 0 {
		return fault.Usage.Errorf("%s matches no file, now or at checkpoint %d; check it against git status", render.Some(paths, 3), r.Checkpoint.N)
	}
	return err
}

// findReverts notes where going back also takes out other work, such as a merge of the base.
func (r *restore) findReverts() error {
	later, err := r.Repo.Log("--first-parent", r.head, "^"+r.Checkpoint.Commit)
	if err != nil {
		return err
	}
	changes, err := r.Repo.ChangesOf(slices.DeleteFunc(later, func(c git.Commit) bool {
		task, _ := subject.CheckpointOf(c)
		return task == r.Restored.Task
	}))
	touched := map[gate.Path]bool{}
	for _, list := range changes {
		for _, c := range list {
			touched[gate.Path(c.Path)] = true
		}
	}
	r.Reverts = slices.DeleteFunc(slices.Clone(r.Files), func(p gate.Path) bool { return !touched[p] })
	return err
}

// reviewed returns the files of the task's recent iterations.
func (r *restore) reviewed() (map[gate.Path]bool, error) {
	task, err := r.Notes.Task(r.Restored.Task, 8)
	files := map[gate.Path]bool{}
	for _, it := range task.Iterations {
		if it.Scope != subject.Patch && it.Scope != subject.Rev {
			for _, f := range ledger.Files(r.Workspace, it.Diff) {
				files[f.Path] = true
			}
		}
	}
	return files, err
}

// clear refuses where putting a file back would make git remove something else to make room.
func (r *restore) clear(p gate.Path, ours map[gate.Path]bool) error {
	blocked := func(by string) error {
		return fault.Refused.Errorf("%s is in the way of %s, so nothing was restored; move it aside", by, p)
	}
	for dir := path.Dir(string(p)); dir != "."; dir = path.Dir(dir) {
		staged, _ := r.Repo.Entry(r.index, dir)
		if info, err := os.Lstat(r.file(gate.Path(dir))); (err == nil && !info.IsDir() || staged.ID != "" && staged.Mode != git.ModeDir) && !ours[gate.Path(dir)] {
			return blocked(dir)
		}
	}
	staged, _ := r.Repo.Entry(r.index, string(p))
	if info, err := os.Lstat(r.file(p)); err == nil && info.IsDir() || staged.Mode == git.ModeDir {
		return blocked("the directory " + string(p))
	}
	return nil
}

func (r *restore) file(p gate.Path) string {
	return filepath.Join(r.top, filepath.FromSlash(string(p)))
}

// save commits the index and the files on disk in the shape of a stash, under a ref of its own.
func (r *restore) save() error {
	var onDisk []git.Change
	var names, stagedNames []string
	for _, p := range r.Files {
		entry, err := r.Repo.Keep(string(p))
		if err != nil {
			return fault.Refused.Errorf("cannot save %s, so nothing was restored: %w", p, err)
		}
		onDisk = append(onDisk, git.Change{Path: string(p), Old: git.Entry{ID: r.head}, New: entry})
		name := render.Arg(":(top,literal)" + string(p))
		if render.Arg(string(p)) == string(p) && !strings.ContainsAny(string(p[:1]), "-_@%=,:^!~") { // git would take those for magic
			name = ":/" + string(p)
		}
		if entry.ID != "" {
			names = append(names, name)
		}
		committed, _ := r.Repo.Entry(r.head, string(p))
		if staged, _ := r.Repo.Entry(r.index, string(p)); staged.ID != "" && staged != entry && staged != committed {
			stagedNames = append(stagedNames, name)
		}
	}
	tree, err := r.Repo.Build(r.index, func(index *git.Scratch) error { return index.Set(onDisk) })
	if err != nil {
		return err
	}
	staged, err := r.Repo.CommitTree(r.index, "index before git review checkpoint restore", r.head)
	if err != nil {
		return err
	}
	saved, err := r.Repo.CommitTree(tree, "files before git review checkpoint restore", r.head, staged)
	if err != nil {
		return err
	}
	r.Saved = savedRefs + time.Now().UTC().Format(savedTime) + saved[:6]
	if r.Recover = "git restore --source=" + r.Saved + " -- " + strings.Join(names, " "); len(names) == 0 {
		r.Recover = "git show " + r.Saved
	}
	if len(stagedNames) > 0 {
		r.RecoverIndex = "git restore --staged --source=" + r.Saved + "^2 -- " + strings.Join(stagedNames, " ")
	}
	if existing, _ := r.Repo.Lookup(r.Saved); existing == saved {
		return nil
	}
	return r.Repo.UpdateRef(r.Saved, saved, "", "review: before restore")
}

func (r *restore) apply() error {
	var tracked []string
	for _, p := range r.Files {
		then, thenErr := r.Repo.Entry(r.Checkpoint.Commit, string(p))
		now, nowErr := r.Repo.Entry(r.index, string(p))
		if err := cmp.Or(thenErr, nowErr); err != nil {
			return err
		}
		if then.ID != "" && then.Mode != git.ModeDir || now.ID != "" {
			tracked = append(tracked, string(p))
		} else if err := os.Remove(r.file(p)); err != nil { // git restore knows nothing of an untracked file
			return err
		}
	}
	if len(tracked) == 0 {
		return nil
	}
	return r.Repo.Restore(r.Checkpoint.Commit, tracked)
}
