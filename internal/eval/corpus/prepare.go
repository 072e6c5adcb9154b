package corpus

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"gitreview/internal/config"
	"gitreview/internal/fault"
	"gitreview/internal/git"
	"gitreview/internal/subject"
)

// Request says where cases come from: a file, Martian's golden comments, or else the history of the repository here.
type Request struct {
	Dir     string
	Replace bool // another corpus in Dir

	File string

	Martian, Clones string

	Rev           string
	Bugs, Commits int // the most to take, and to search
}

// Summary describes a frozen corpus. Its JSON form is a public interface.
type Summary struct {
	V      int    `json:"v"`
	Corpus string `json:"corpus"`
	Dir    string `json:"dir"`
	Bugs   int    `json:"bug_cases"`
	Clean  int    `json:"clean_cases"`
	Issues int    `json:"issues"`
	Judged int    `json:"issues_without_lines"`
}

// Summary counts the cases.
func (c *Corpus) Summary() Summary {
	s := Summary{V: 1, Corpus: c.ID, Dir: c.Dir}
	for _, each := range c.Cases {
		if len(each.Issues) == 0 {
			s.Clean++
		}
		for _, issue := range each.Issues {
			if s.Issues++; issue.Places() == nil {
				s.Judged++
			}
		}
	}
	s.Bugs = len(c.Cases) - s.Clean
	return s
}

// draft is a case that is still in its repository. Its base and head are trees there.
type draft struct {
	Case
	from   *subject.Workspace
	before []version // contents that the base has in place of its tree's
}

type version struct{ path, mode, text string }

// sources holds the repositories that cases come from, by folder.
type sources map[string]*subject.Workspace

func (s sources) open(dir string) (w *subject.Workspace, err error) {
	if s[dir] != nil {
		return s[dir], nil
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil, fault.Usage.Errorf("there is no repository at %s; clone it there", dir)
	}
	open := git.Elsewhere
	if dir == "." {
		open = git.Open
	}
	repo, err := open(dir)
	if err == nil {
		w, err = subject.OpenRepo(repo, "")
	}
	if err == nil {
		s[dir] = w
	}
	return w, err
}

// Prepare gathers cases and freezes them. The same cases always give the same corpus.
func Prepare(ctx context.Context, req Request) (Summary, error) {
	c, repos := &Corpus{V: 1, Dir: req.Dir}, sources{}
	defer func() {
		for _, w := range repos {
			w.Close()
		}
	}()
	drafts, err := repos.gather(ctx, req)
	if err != nil {
		return Summary{}, err
	}
	if err := os.MkdirAll(c.Dir, 0o700); err != nil {
		return Summary{}, fault.Usage.Errorf("%w; name a folder that can be written", err)
	}
	unlock, err := c.Lock()
	if err != nil {
		return Summary{}, err
	}
	defer unlock()
	if _, err := Open(c.Dir); errors.Is(err, config.ErrNewer) {
		return Summary{}, err
	}
	if err := c.freeze(ctx, drafts); err != nil {
		return Summary{}, err
	}
	if _, err := os.Stat(filepath.Join(c.Dir, listFile)); err == nil && !req.Replace {
		if old, err := Open(c.Dir); err != nil || old.ID != c.ID {
			return Summary{}, fault.Usage.Errorf("%s holds another corpus; name a new folder, or add --replace, which keeps the results of unchanged cases", c.Dir)
		}
	}
	return c.Summary(), c.Save(listFile, c)
}

func (s sources) gather(ctx context.Context, req Request) ([]draft, error) {
	switch {
	case req.File != "":
		return s.written(req.File)
	case req.Martian != "":
		return s.martian(req.Martian, req.Clones)
	}
	w, err := s.open(".")
	if err != nil {
		return nil, err
	}
	return mine(ctx, w, cmp.Or(req.Rev, "HEAD"), req.Bugs, req.Commits)
}

// written reads a corpus that a person wrote.
func (s sources) written(file string) ([]draft, error) {
	var c Corpus
	if err := read(file, &c, true); err != nil {
		return nil, err
	}
	if c.V != 1 {
		return nil, fault.Usage.Errorf(`%s is not of version 1; give it "v": 1`, file)
	}
	for i, each := range c.Cases {
		if c.Cases[i].Repo = cmp.Or(each.Repo, "."); each.Repo != "" && !filepath.IsAbs(each.Repo) {
			c.Cases[i].Repo, _ = filepath.Abs(filepath.Join(filepath.Dir(file), each.Repo))
		}
	}
	return s.drafts(file, c.Cases)
}

func (s sources) drafts(file string, cases []Case) (drafts []draft, err error) {
	if len(cases) == 0 {
		return nil, fault.Usage.Errorf("%s has no case; docs/eval.md describes the format", file)
	}
	for i, c := range cases {
		if c.ID == "" || slices.ContainsFunc(cases[:i], func(other Case) bool { return other.ID == c.ID }) {
			return nil, fault.Usage.Errorf(`%s: case %d has no "id" of its own; give it one`, file, i+1)
		}
		d, err := s.draft(c)
		if err != nil {
			return nil, fault.Usage.Errorf("%s: case %s: %w", file, c.ID, err)
		}
		drafts = append(drafts, d)
	}
	return drafts, nil
}
