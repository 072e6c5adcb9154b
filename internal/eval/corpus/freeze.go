package corpus

import (
	"cmp"
	"context"
	"path"
	"slices"

	"gitreview/internal/config"
	"gitreview/internal/fault"
	"gitreview/internal/git"
	"gitreview/internal/subject"
)

// freeze copies each case's two trees, and none of their history, into the corpus's own repository.
func (c *Corpus) freeze(ctx context.Context, drafts []draft) error {
	objects := c.Objects()
	defer objects.Close()
	settings := map[*subject.Workspace]string{}
	for _, d := range drafts {
		if err := context.Cause(ctx); err != nil {
			return err
		}
		if _, taken := settings[d.from]; !taken {
			tree, err := take(objects, d.from, drafts)
			if err != nil {
				return err
			}
			settings[d.from] = tree
		}
		frozen, err := d.freeze(objects, settings[d.from])
		if err != nil {
			return err
		}
		if i := slices.IndexFunc(c.Cases, func(other Case) bool { return other.Key() == frozen.Key() }); i >= 0 {
			return fault.Usage.Errorf("cases %s and %s are the same change; list all of its issues in one", c.Cases[i].ID, d.ID)
		}
		c.Cases = append(c.Cases, frozen)
	}
	c.ID = Digest(c.Cases)
	return nil
}

// take copies all that the cases of one repository need. It returns HEAD's tree, if that has review settings.
func take(objects *git.Repo, w *subject.Workspace, drafts []draft) (settings string, err error) {
	if settings, err = settingsOf(w); err != nil {
		return "", err
	}
	var trees []string
	for _, d := range drafts {
		if d.from == w {
			trees = append(trees, d.Base, d.Head, cmp.Or(settings, d.Head))
		}
	}
	_, sha256, err := w.Repo.Storage()
	if err := cmp.Or(err, objects.Init(sha256)); err != nil {
		return "", fault.Usage.Errorf("%w; name a new folder, and keep SHA-1 and SHA-256 repositories in separate ones", err)
	}
	return settings, objects.Take(w.Repo, trees)
}

func settingsOf(w *subject.Workspace) (tree string, err error) {
	if tree, err = w.Repo.Lookup("HEAD^{tree}"); err != nil || tree == "" {
		return "", err
	}
	committed, err := w.Policy(subject.Source{ID: tree, Name: "HEAD"})
	if err != nil {
		return "", err
	}
	working, err := w.WorkingPolicy()
	if err != nil {
		return "", err
	}
	for _, pattern := range working.Review.NeverSend {
		if !slices.Contains(slices.Concat(committed.Review.NeverSend, w.User.Review.NeverSend), pattern) {
			return "", fault.Usage.Errorf("never_send has %q only in the working copy, so a corpus would not keep it from models; commit %s first", pattern, config.PolicyPath)
		}
	}
	if entry, err := w.Repo.Entry(tree, path.Dir(config.PolicyPath)); entry.ID == "" {
		return "", err
	}
	return tree, nil
}

// freeze makes the case's two commits, which say nothing and are the same on every machine. Both get today's policy
// and lenses: those are what a board will work under, and an old tree knows nothing of today's never_send.
func (d draft) freeze(objects *git.Repo, settings string) (c Case, err error) {
	var before []git.Change
	for _, v := range d.before {
		id, err := objects.Put("blob", v.text)
		if err != nil {
			return c, err
		}
		before = append(before, git.Change{Path: v.path, New: git.Entry{Mode: v.mode, ID: id}})
	}
	c, c.Repo = d.Case, objectsDir
	if c.Base, err = commit(objects, d.Base, before, settings, ""); err != nil {
		return c, err
	}
	if c.Head, err = commit(objects, d.Head, nil, settings, "parent "+c.Base+"\n"); err != nil {
		return c, err
	}
	ref := "refs/cases/" + c.Head
	old, err := objects.Lookup(ref)
	return c, cmp.Or(err, objects.UpdateRef(ref, c.Head, old, "eval: freeze"))
}

func commit(objects *git.Repo, tree string, changes []git.Change, settings, parent string) (id string, err error) {
	if settings != "" {
		differences, err := objects.Diff(tree, settings, path.Dir(config.PolicyPath))
		if err != nil {
			return "", err
		}
		changes = append(changes, differences...)
	}
	if len(changes) > 0 {
		if tree, err = objects.Build(tree, func(index *git.Scratch) error { return index.Set(changes) }); err != nil {
			return "", err
		}
	}
	const nobody = "git-review <git-review@localhost> 0 +0000\n"
	return objects.Put("commit", "tree "+tree+"\n"+parent+"author "+nobody+"committer "+nobody+"\nA change\n")
}
