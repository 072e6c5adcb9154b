package corpus

import (
	"cmp"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gitreview/internal/fault"
	"gitreview/internal/git"
	"gitreview/internal/render"
)

// golden is one pull request in the golden comments of Martian's Code Review Bench. It holds no diff and no lines.
type golden struct {
	Title    string `json:"pr_title"`
	URL      string `json:"url"`
	Comments []struct {
		Comment string `json:"comment"`
	} `json:"comments"`
}

// martian reads a file of golden comments, or a folder of them, and finds each change in clones/OWNER/NAME.
func (s sources) martian(from, clones string) ([]draft, error) {
	files := []string{from}
	if entries, err := os.ReadDir(from); err == nil {
		files = nil
		for _, entry := range entries {
			if strings.EqualFold(filepath.Ext(entry.Name()), ".json") {
				files = append(files, filepath.Join(from, entry.Name()))
			}
		}
	}
	var cases []Case
	for _, file := range files {
		var pulls []golden
		if err := read(file, &pulls, false); err != nil {
			return nil, err
		}
		for i, pull := range pulls {
			c, err := s.pull(pull, clones)
			if err != nil {
				return nil, fault.Usage.Errorf("%s: entry %d: %w", file, i+1, err)
			}
			cases = append(cases, c)
		}
	}
	return s.drafts(from, cases)
}

func (s sources) pull(pull golden, clones string) (c Case, err error) {
	address, err := url.Parse(pull.URL)
	var parts []string // owner, name, kind, number
	if err == nil {
		parts = strings.Split(strings.Trim(address.Path, "/"), "/")
	}
	if len(parts) < 4 || parts[2] != "pull" && parts[2] != "commit" || !filepath.IsLocal(filepath.Join(parts[0], parts[1])) || len(pull.Comments) == 0 {
		return c, fault.Usage.Errorf(`it needs "comments", and the "url" of a pull request or commit; give a file of offline/golden_comments`)
	}
	project := parts[0] + "/" + parts[1]
	c = Case{ID: project + "#" + parts[3], Repo: filepath.Join(clones, project), Head: parts[3], Intent: pull.Title, Origin: pull.URL}
	for _, comment := range pull.Comments {
		c.Issues = append(c.Issues, Issue{Text: comment.Comment})
	}
	w, err := s.open(c.Repo)
	if err != nil {
		return c, fault.Usage.Errorf("%s is not cloned; run git clone %s %s", project, render.Arg(address.Scheme+"://"+address.Host+"/"+project), render.Arg(c.Repo))
	}
	if parts[2] == "commit" {
		return c, nil
	}
	refs := "refs/pull/" + parts[3]
	if c.Head, err = w.Repo.Resolve(refs + "/head"); err != nil {
		return c, fault.Usage.Errorf("%s is not fetched; run git -C %s fetch origin %s", c.ID, render.Arg(c.Repo), render.Arg(refs+"/*:"+refs+"/*"))
	}
	c.Base, err = target(w.Repo, refs, c.Head)
	return c, err
}

// target returns what a pull request was made against, which the golden comments do not say.
func target(repo *git.Repo, refs, head string) (string, error) {
	for _, name := range []string{refs + "/base", refs + "/merge^"} {
		if id, err := repo.Lookup(name); id != "" || err != nil {
			return id, err
		}
	}
	merges, err := repo.Log("--merges", "--ancestry-path", head+"..HEAD")
	if i := slices.IndexFunc(merges, func(c git.Commit) bool { return c.Parents[1] == head }); i >= 0 {
		return merges[i].Parent(), err
	}
	tip, lookupErr := repo.Lookup("HEAD")
	return tip, cmp.Or(err, lookupErr)
}
