package subject

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitattributes"

	"gitreview/gate"
	"gitreview/internal/config"
	"gitreview/internal/fault"
	"gitreview/internal/git"
	"gitreview/lenses"
)

// Source is a commit or tree that policy or lenses are read from, and its name for people.
type Source struct{ ID, Name string }

const maxSettings = config.MaxSize

// file returns a regular file of a commit. A link is refused: what it points to is not the repository's to offer.
func (w *Workspace) file(from Source, name string, limit int64) (text string, found bool, err error) {
	if from.ID == "" {
		return "", false, nil
	}
	entry, err := w.Repo.Entry(from.ID, name)
	if err != nil || entry.ID == "" {
		return "", false, err
	}
	if !entry.Regular() {
		return "", false, fault.Usage.Errorf("%s:%s is not a regular file; replace it with one", from.Name, name)
	}
	o, err := w.Repo.ReadAtMost(entry.ID, limit+1)
	return o.Data, true, err
}

// Policy returns the policy at a commit, or the user's own where it has none.
func (w *Workspace) Policy(from Source) (config.Policy, error) {
	text, found, err := w.file(from, config.PolicyPath, maxSettings)
	if !found || err != nil {
		return w.User.Policy, err
	}
	name := from.Name + ":" + config.PolicyPath
	if len(text) > maxSettings {
		return config.Policy{}, fault.Usage.Errorf("%s is over the limit of 1 MiB; shorten it", name)
	}
	return config.ParsePolicy(name, []byte(text))
}

func gatePolicy(p config.Policy) gate.Policy {
	policy := gate.Policy{
		MinRoles: p.Gate.MinRoles, MinModels: p.Gate.MinModels, TrivialLines: p.Gate.TrivialLines, AllowSelfReview: p.Gate.AllowSelfReview,
		AllowWaiver: p.Gate.AllowWaiver,
		Exclude:     gate.NewPatterns(p.Review.Exclude...), NeverSend: gate.NewPatterns(p.Review.NeverSend...),
	}
	for _, r := range p.Gate.Paths {
		policy.Rules = append(policy.Rules, gate.Rule{Match: gate.NewPatterns(r.Match...), Roles: r.Roles, MinRoles: r.MinRoles, MinModels: r.MinModels})
	}
	return policy
}

func (w *Workspace) lensDir(id string) (git.Entry, error) {
	if id == "" {
		return git.Entry{}, nil
	}
	return w.Repo.Entry(id, lenses.Dir)
}

// Lenses returns the lenses at a commit.
func (w *Workspace) Lenses(from Source) (set lenses.Set, err error) {
	dir, err := w.lensDir(from.ID)
	if dir.Mode != git.ModeDir {
		return set, err
	}
	entries, err := w.Repo.Tree(dir.ID)
	if err != nil {
		return set, err
	}
	names := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		role, file := lenses.RoleOf(name), path.Join(lenses.Dir, name)
		if role == "" {
			continue
		}
		if other, taken := names[role]; taken {
			return set, fault.Usage.Errorf("%s:%s and %s are lenses of one role; keep one", from.Name, file, other)
		}
		names[role] = name
		text, _, err := w.file(from, file, lenses.MaxSize)
		if err != nil {
			return set, err
		}
		if set, err = set.With(role, from.Name+":"+file, text); err != nil {
			return set, err
		}
	}
	return set, nil
}

// LensSource returns the base branch, or head where there is none. It works out which of several candidates is the
// base only if their lenses, policy or signers differ.
func (w *Workspace) LensSource(head string) (Source, error) {
	candidates, err := w.candidates()
	if len(candidates) == 0 {
		return Source{head, "HEAD"}, err
	}
	base := candidates[0]
	first, err := w.settingsDir(base.Tip)
	for _, c := range candidates[1:] {
		if dir, _ := w.settingsDir(c.Tip); dir != first && head != "" {
			base, err = w.BaseBranch(head)
			break
		}
	}
	return Source{base.Tip, base.Name}, err
}

// Above returns the files of these names in each directory above a path, outermost first.
func (w *Workspace) Above(id string, p gate.Path, names ...string) (paths []string, err error) {
	if id == "" {
		return nil, nil
	}
	parts := strings.Split(string(p), "/")
	for depth := range parts {
		for _, name := range names {
			file := path.Join(path.Join(parts[:depth]...), name)
			entry, err := w.Repo.Entry(id, file)
			if err != nil {
				return nil, err
			}
			if entry.Regular() {
				paths = append(paths, file)
			}
		}
	}
	return paths, nil
}

// Text returns a regular file of a commit, up to a limit.
func (w *Workspace) Text(from Source, name string) (string, error) {
	text, _, err := w.file(from, name, maxSettings)
	if len(text) > maxSettings {
		return "", fault.Usage.Errorf("%s:%s is over the limit of 1 MiB; shorten it", from.Name, name)
	}
	return config.Text(text), err
}

// attributes reads what one commit's .gitattributes files mark as generated.
type attributes struct {
	w     *Workspace
	from  Source
	rules map[string][]gitattributes.MatchAttribute // by file
}

func (a *attributes) generated(p gate.Path) (generated bool, err error) {
	files, err := a.w.Above(a.from.ID, p, ".gitattributes")
	parts := strings.Split(string(p), "/")
	for _, file := range files {
		if _, ok := a.rules[file]; !ok {
			if a.rules[file], err = a.read(file); err != nil {
				return false, fmt.Errorf("read attributes: %w", err)
			}
		}
		for _, rule := range a.rules[file] { // the last word wins
			for _, attr := range rule.Attributes {
				if strings.HasSuffix(attr.Name(), "-generated") && rule.Pattern.Match(parts) {
					generated = attr.IsSet() || attr.Value() == "true"
				}
			}
		}
	}
	return generated, err
}

func (a *attributes) read(file string) (rules []gitattributes.MatchAttribute, err error) {
	text, err := a.w.Text(a.from, file)
	domain := strings.Split(file, "/")
	for line := range strings.Lines(text) {
		if !strings.Contains(line, "linguist-generated") && !strings.Contains(line, "gitlab-generated") {
			continue
		}
		// Like git, pass over a line that is no rule. A pattern that ends in a slash matches no file.
		rule, invalid := gitattributes.ParseAttributesLine(line, domain[:len(domain)-1], false)
		if invalid == nil && rule.Pattern != nil && !strings.HasSuffix(rule.Name, "/") {
			rules = append(rules, rule)
		}
	}
	return rules, err
}
