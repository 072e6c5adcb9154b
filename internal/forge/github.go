package forge

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/google/go-github/v84/github"

	"gitreview/internal/fault"
)

type gitHub struct {
	*caller
	owner, name string
}

func newGitHub(r Repository, c *caller) *gitHub {
	owner, name, _ := strings.Cut(r.Path, "/")
	return &gitHub{c, owner, name}
}

// rest returns a client. No value keeps one: within reach of an interface, the linker would keep all of GitHub's API.
func rest(c *caller) *github.Client {
	client := github.NewClient(c.http())
	client.BaseURL, client.DisableRateLimitCheck = c.API, true
	return client
}

func (g *gitHub) Pull(ctx context.Context, number int) (Pull, error) {
	p, _, err := rest(g.caller).PullRequests.Get(ctx, g.owner, g.name, number)
	if err != nil {
		return Pull{}, plain(err)
	}
	pull := Pull{
		Number: number, URL: p.GetHTMLURL(), Title: p.GetTitle(), Body: p.GetBody(), State: p.GetState(), Draft: p.GetDraft(),
		Author: p.GetUser().GetLogin(), Bot: p.GetUser().GetType() == "Bot", Fork: p.GetHead().GetRepo().GetFullName() != p.GetBase().GetRepo().GetFullName(),
		Base: p.GetBase().GetRef(), BaseCommit: p.GetBase().GetSHA(), Branch: p.GetHead().GetRef(), Head: p.GetHead().GetSHA(), Ref: fmt.Sprintf("refs/pull/%d/head", number),
	}
	if p.GetMerged() {
		pull.State = "merged"
	}
	return pull, nil
}

func (g *gitHub) From(ctx context.Context, repo, branch string) (numbers []int, err error) {
	owner, _, _ := strings.Cut(repo, "/")
	options := &github.PullRequestListOptions{State: Open, Head: owner + ":" + branch, ListOptions: github.ListOptions{PerPage: perPage}}
	pulls, _, err := rest(g.caller).PullRequests.List(ctx, g.owner, g.name, options)
	for _, p := range pulls {
		if p.GetHead().GetRef() == branch {
			numbers = append(numbers, p.GetNumber())
		}
	}
	return numbers, plain(err)
}

func (g *gitHub) Identity(ctx context.Context) (string, error) {
	if g.app != nil {
		info, err := g.app.describe(ctx, g.notify)
		return info.Slug + "[bot]", err
	}
	user, resp, err := rest(g.caller).Users.Get(ctx, "")
	if Status(err) == http.StatusForbidden && fault.KindOf(err) == fault.Usage {
		return g.viewer(ctx)
	}
	if err != nil {
		return "", plain(err)
	}
	// Only classic tokens list what they may do.
	scopes := resp.Header.Values("X-OAuth-Scopes")
	if len(scopes) > 0 && !slices.ContainsFunc(strings.Split(strings.ReplaceAll(scopes[0], " ", ""), ","), func(s string) bool { return s == "repo" || s == "public_repo" }) {
		return "", fault.Usage.Errorf("the token from %s cannot post reviews; give it the repo scope", g.source)
	}
	return user.GetLogin(), nil
}

// viewer names an installation's token, such as that of Actions, which the REST API will not do.
func (g *gitHub) viewer(ctx context.Context) (string, error) {
	var answer struct {
		Data struct{ Viewer struct{ Login string } }
	}
	client := rest(g.caller)
	req, err := client.NewRequest(http.MethodPost, g.API.ResolveReference(&url.URL{Path: "../graphql"}).String(), map[string]string{"query": "{viewer{login}}"})
	if err == nil {
		_, err = client.Do(ctx, req, &answer)
	}
	if login := answer.Data.Viewer.Login; login != "" || err != nil {
		return strings.TrimSuffix(login, "[bot]") + "[bot]", plain(err)
	}
	return "", fault.Usage.Errorf("%s does not say whose the token from %s is; use another", g.Host, g.source)
}

func (g *gitHub) History(ctx context.Context, number int, identity string) (h History, err error) {
	reviews, err := hubPages(func(page *github.ListOptions) ([]*github.PullRequestReview, *github.Response, error) {
		return rest(g.caller).PullRequests.ListReviews(ctx, g.owner, g.name, number, page)
	})
	for _, r := range reviews {
		switch {
		case !strings.EqualFold(r.GetUser().GetLogin(), identity):
		case r.GetState() == "PENDING":
			h.Pending = true
		default:
			h.Posts = append(h.Posts, Post{r.GetBody(), r.GetHTMLURL()})
		}
	}
	return h, err
}

func (g *gitHub) Diff(ctx context.Context, number int) (map[string]File, error) {
	list, err := hubPages(func(page *github.ListOptions) ([]*github.CommitFile, *github.Response, error) {
		return rest(g.caller).PullRequests.ListFiles(ctx, g.owner, g.name, number, page)
	})
	files := map[string]File{}
	for _, f := range list {
		files[f.GetFilename()] = File{f.GetFilename(), cmp.Or(f.GetPreviousFilename(), f.GetFilename()), f.GetPatch()}
	}
	return files, err
}

func (g *gitHub) Post(ctx context.Context, pull Pull, review Review) (string, error) {
	request := &github.PullRequestReviewRequest{CommitID: &pull.Head, Body: &review.Summary, Event: new("COMMENT")}
	for _, c := range review.Comments {
		comment := &github.DraftReviewComment{Path: &c.Path, Body: &c.Body, Line: &c.Last, Side: new("RIGHT")}
		if c.First < c.Last {
			comment.StartLine, comment.StartSide = &c.First, comment.Side
		}
		request.Comments = append(request.Comments, comment)
	}
	posted, _, err := rest(g.caller).PullRequests.CreateReview(ctx, g.owner, g.name, pull.Number, request)
	return posted.GetHTMLURL(), plain(err)
}

func hubPages[T any](list func(*github.ListOptions) ([]T, *github.Response, error)) ([]T, error) {
	return pages(func(page int) ([]T, int, error) {
		some, resp, err := list(&github.ListOptions{Page: page, PerPage: perPage})
		if err != nil {
			return nil, 0, plain(err)
		}
		return some, resp.NextPage, nil
	})
}
