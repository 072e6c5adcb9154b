// Package forge owns talking to GitHub and GitLab: which hosts are known, which token each may get, and the few calls
// that reading a pull request and publishing a review need.
package forge

import (
	"context"
	"fmt"
)

// Forge is the pull requests of one repository. GitLab calls them merge requests.
type Forge interface {
	// Pull returns a pull request as it is now.
	Pull(ctx context.Context, number int) (Pull, error)
	// From lists the open pull requests from a branch of a repository, which may be a fork.
	From(ctx context.Context, repo, branch string) ([]int, error)
	// Identity returns whom the token posts as. It fails where the forge says that the token cannot post.
	Identity(ctx context.Context) (string, error)
	// History returns what an identity has written on a pull request.
	History(ctx context.Context, number int, identity string) (History, error)
	// Diff returns the forge's own diff, by new path. It may lack files.
	Diff(ctx context.Context, number int) (map[string]File, error)
	// Post publishes a review that neither approves nor objects, and returns its address. The summary lands last,
	// or together with the comments. It is sent once: whether to repeat it is the caller's decision.
	Post(ctx context.Context, pull Pull, review Review) (string, error)
}

// Pull is a pull request.
type Pull struct {
	Number int    `json:"number"`
	URL    string `json:"url"`
	Title  string `json:"title"`
	Body   string `json:"-"`
	Author string `json:"author"`
	State  string `json:"state"` // Open, "closed" or "merged"
	Draft  bool   `json:"draft"`
	Bot    bool   `json:"bot"`
	Fork   bool   `json:"fork"`
	Base   string `json:"base"`   // the branch that it would be merged into
	Branch string `json:"branch"` // the one that it comes from
	Head   string `json:"head"`

	Ref        string `json:"-"` // where the base's repository keeps the head
	BaseCommit string `json:"-"` // the base branch, when the forge last compared
	mergeBase  string
}

// Open is the state of a pull request that is neither closed nor merged.
const Open = "open"

// History is what one identity has written on a pull request.
type History struct {
	Posts   []Post
	Pending bool // it has a draft review, beside which the forge takes no other
}

// Post is a published text.
type Post struct{ Body, URL string }

// Review is what is to be published.
type Review struct {
	Summary  string
	Comments []Comment
}

// Comment is a text on lines of the diff.
type Comment struct {
	Place
	Body string
}

// Repository is a repository on a site.
type Repository struct {
	Site
	Path string // such as "owner/name"
}

func (r Repository) String() string { return r.Host + "/" + r.Path }

// Connect returns the repository's forge. Only publishing needs a token. Waits are told to notify.
func (r Repository) Connect(ctx context.Context, publish bool, notify func(string)) (Forge, error) {
	token, err := r.credential(ctx, publish, notify)
	if err != nil {
		return nil, err
	}
	if r.Kind == GitLab {
		return &gitLab{r.client(token, notify), r.Path}, nil
	}
	return newGitHub(r, r.client(token, notify)), nil
}

// The most that a list may hold. Past it, not having seen our own review must not pass for not having posted one.
const (
	perPage  = 100
	maxPages = 100
)

// pages gathers a list. Each call returns a page and the next one's number, or 0.
func pages[T any](get func(page int) ([]T, int, error)) (all []T, err error) {
	for page, read := 1, 0; page != 0; read++ {
		if read == maxPages {
			return nil, fmt.Errorf("the forge lists more than the limit of %d entries for this pull request", perPage*maxPages)
		}
		var some []T
		if some, page, err = get(page); err != nil {
			return nil, err
		}
		all = append(all, some...)
	}
	return all, nil
}
