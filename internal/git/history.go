package git

import (
	"fmt"
	"strings"

	"gitreview/internal/fault"
)

// Commit is a commit's place and words.
type Commit struct {
	ID      string
	Tree    string
	Parents []string
	Message string
}

// Parent returns the first parent, or "" for a root.
func (c Commit) Parent() string {
	if len(c.Parents) == 0 {
		return ""
	}
	return c.Parents[0]
}

// Subject returns the first line of the message.
func (c Commit) Subject() string {
	subject, _, _ := strings.Cut(c.Message, "\n")
	return subject
}

// ReadCommit reads a commit as it is stored, so the edge of a shallow clone still names its parents.
func (r *Repo) ReadCommit(name string) (Commit, error) {
	o, err := r.Read(name + "^{commit}")
	if err != nil {
		return Commit{}, err
	}
	header, message, _ := strings.Cut(o.Data, "\n\n")
	c := Commit{ID: o.ID, Message: message}
	for line := range strings.SplitSeq(header, "\n") {
		switch key, value, _ := strings.Cut(line, " "); key {
		case "tree":
			c.Tree = value
		case "parent":
			c.Parents = append(c.Parents, value)
		}
	}
	return c, nil
}

// Resolve returns the commit that a user's revision names, or a usage error.
func (r *Repo) Resolve(rev string) (string, error) {
	id, err := r.line(call{}, "rev-parse", "--verify", "--quiet", "--end-of-options", rev)
	if err == nil {
		if id, err = r.Lookup(id + "^{commit}"); err != nil || id != "" {
			return id, err
		}
	}
	if remote, branch, ok := r.tracking(rev); ok {
		return "", fault.Usage.Errorf("unknown revision %q; if %s has that branch, run %s", rev, remote, r.FetchCommand(remote, branch))
	}
	return "", fault.Usage.Errorf("unknown revision %q; name a branch, tag or commit that is here (git fetch may bring it)", rev)
}

// Log lists, newest first, the commits that rev-list selects with these arguments.
func (r *Repo) Log(args ...string) ([]Commit, error) {
	out, err := r.run(call{}, append(append([]string{"rev-list", "--topo-order"}, args...), "--")...)
	if err != nil {
		return nil, err
	}
	var commits []Commit
	for id := range strings.FieldsSeq(string(out)) {
		c, err := r.ReadCommit(id)
		if err != nil {
			return nil, err
		}
		commits = append(commits, c)
	}
	return commits, nil
}

// MergeBase returns where the heads, taken together, last met base; or "" if they never did.
func (r *Repo) MergeBase(base string, heads ...string) (string, error) {
	return r.optional(append([]string{"merge-base", base}, heads...)...)
}

// Shallow says whether history was cut off when the repository was cloned.
func (r *Repo) Shallow() bool {
	out, _ := r.line(call{}, "rev-parse", "--is-shallow-repository")
	return out == "true"
}

// Ref is a branch, local or remote.
type Ref struct {
	Name     string // in full
	ID       string
	Target   string // for a symbolic ref
	Upstream string
	Current  bool
}

// Refs lists the refs that match for-each-ref patterns.
func (r *Repo) Refs(patterns ...string) ([]Ref, error) {
	format := "--format=%(refname)%00%(objectname)%00%(symref)%00%(upstream)%00%(HEAD)"
	out, err := r.run(call{}, append([]string{"for-each-ref", format}, patterns...)...)
	if err != nil {
		return nil, err
	}
	var refs []Ref
	for line := range strings.Lines(string(out)) {
		f := strings.Split(line, "\x00")
		if len(f) != 5 {
			return nil, fmt.Errorf("git for-each-ref printed an unexpected line: %q", line)
		}
		refs = append(refs, Ref{f[0], f[1], f[2], f[3], f[4] == "*\n"})
	}
	return refs, nil
}

// CurrentBranch returns the short name of the branch that is checked out, born or not; "" when detached.
func (r *Repo) CurrentBranch() (string, error) {
	name, err := r.optional("symbolic-ref", "--quiet", "HEAD")
	return strings.TrimPrefix(name, "refs/heads/"), err
}

// UpdateRef moves a ref only if it is still at old. An empty old means that it must not exist; an empty id deletes it.
func (r *Repo) UpdateRef(ref, id, old, reason string) error {
	args := []string{"update-ref", "-m", reason, ref, id, old}
	if id == "" {
		args = []string{"update-ref", "-m", reason, "-d", ref, old}
	}
	_, err := r.run(call{}, args...)
	return err
}

// CommitTree stores a commit of our own, unsigned and on no branch.
func (r *Repo) CommitTree(tree, message string, parents ...string) (string, error) {
	name, address, _ := strings.Cut(strings.TrimSuffix(r.Ident(), ">"), " <")
	c := call{stdin: strings.NewReader(message), env: []string{
		"GIT_AUTHOR_NAME=" + name, "GIT_AUTHOR_EMAIL=" + address, "GIT_COMMITTER_NAME=" + name, "GIT_COMMITTER_EMAIL=" + address,
	}}
	args := []string{"commit-tree", "--no-gpg-sign", tree}
	for _, p := range parents {
		args = append(args, "-p", p)
	}
	return r.line(c, args...)
}
