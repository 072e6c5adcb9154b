package forge

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"gitreview/internal/fault"
)

// gitLab makes its few calls itself, since every commit would pay for linking a client.
type gitLab struct {
	*caller
	path string
}

type labUser struct {
	ID       int64
	Username string
	Bot      bool
}

type mergeRequest struct {
	IID                            int
	Title, Description, State, SHA string
	Draft                          bool
	Author                         labUser
	WebURL                         string `json:"web_url"`
	SourceBranch                   string `json:"source_branch"`
	TargetBranch                   string `json:"target_branch"`
	SourceProject                  int64  `json:"source_project_id"`
	TargetProject                  int64  `json:"target_project_id"`
	DiffRefs                       struct {
		Base  string `json:"base_sha"`
		Start string `json:"start_sha"`
	} `json:"diff_refs"`
}

type note struct {
	ID     int64
	Body   string
	System bool
	Author labUser
}

// position is where a comment goes. An unchanged line needs both of its numbers, and an added one only the new.
type position struct {
	Type    string `json:"position_type"`
	Base    string `json:"base_sha"`
	Start   string `json:"start_sha"`
	Head    string `json:"head_sha"`
	OldPath string `json:"old_path"`
	NewPath string `json:"new_path"`
	OldLine int    `json:"old_line,omitempty"`
	NewLine int    `json:"new_line"`
}

func project(path string) string { return "projects/" + url.PathEscape(path) }

func (g *gitLab) at(number int, rest string) string {
	return fmt.Sprintf("%s/merge_requests/%d%s", project(g.path), number, rest)
}

// call reads into answer, or posts if there is a body. It returns the number of a list's next page.
func (g *gitLab) call(ctx context.Context, path string, body, answer any) (next int, err error) {
	method, data := http.MethodGet, []byte(nil)
	if body != nil {
		method = http.MethodPost
		if data, err = json.Marshal(body); err != nil {
			return 0, err
		}
	}
	req, err := http.NewRequestWithContext(ctx, method, g.API.String()+path, bytes.NewReader(data))
	if err != nil {
		return 0, err
	}
	req.Header.Set("Content-Type", "application/json")
	resp, err := g.http().Do(req)
	if err != nil {
		return 0, plain(err)
	}
	defer resp.Body.Close()
	next, _ = strconv.Atoi(resp.Header.Get("X-Next-Page"))
	return next, json.NewDecoder(resp.Body).Decode(answer)
}

func labPages[T any](ctx context.Context, g *gitLab, path, query string) ([]T, error) {
	return pages(func(page int) (some []T, next int, err error) {
		next, err = g.call(ctx, fmt.Sprintf("%s?per_page=%d&page=%d%s", path, perPage, page, query), nil, &some)
		return some, next, err
	})
}

func (g *gitLab) Pull(ctx context.Context, number int) (Pull, error) {
	var m mergeRequest
	if _, err := g.call(ctx, g.at(number, ""), nil, &m); err != nil {
		return Pull{}, err
	}
	if g.token != nil { // only a user's own page says whether it is a bot; one that cannot be read is taken for a person's
		_, _ = g.call(ctx, fmt.Sprintf("users/%d", m.Author.ID), nil, &m.Author)
	}
	if m.State == "opened" {
		m.State = Open
	}
	return Pull{
		Number: number, URL: m.WebURL, Title: m.Title, Body: m.Description, State: m.State, Draft: m.Draft,
		Author: m.Author.Username, Bot: m.Author.Bot, Fork: m.SourceProject != m.TargetProject,
		Base: m.TargetBranch, BaseCommit: m.DiffRefs.Start, mergeBase: m.DiffRefs.Base, Branch: m.SourceBranch, Head: m.SHA, Ref: fmt.Sprintf("refs/merge-requests/%d/head", number),
	}, nil
}

func (g *gitLab) From(ctx context.Context, repo, branch string) (numbers []int, err error) {
	var source struct{ ID int64 }
	if _, err := g.call(ctx, project(repo), nil, &source); err != nil {
		return nil, err
	}
	list, err := labPages[mergeRequest](ctx, g, project(g.path)+"/merge_requests", "&state=opened&source_branch="+url.QueryEscape(branch))
	for _, m := range list {
		if m.SourceProject == source.ID {
			numbers = append(numbers, m.IID)
		}
	}
	return numbers, err
}

func (g *gitLab) Identity(ctx context.Context) (string, error) {
	var user labUser
	if _, err := g.call(ctx, "user", nil, &user); err != nil {
		return "", err
	}
	var token struct{ Scopes []string } // an OAuth token has no such page
	if _, err := g.call(ctx, "personal_access_tokens/self", nil, &token); err == nil && slices.Contains(token.Scopes, "read_api") && !slices.Contains(token.Scopes, "api") {
		return "", fault.Usage.Errorf("the token from %s cannot post comments; give it the api scope", g.source)
	}
	return user.Username, nil
}

func (g *gitLab) History(ctx context.Context, number int, identity string) (h History, err error) {
	notes, err := labPages[note](ctx, g, g.at(number, "/notes"), "&sort=asc")
	for _, n := range notes {
		if n.Author.Username == identity && !n.System {
			h.Posts = append(h.Posts, Post{n.Body, g.link(number, n)})
		}
	}
	return h, err
}

func (g *gitLab) link(number int, n note) string {
	return g.API.ResolveReference(&url.URL{Path: fmt.Sprintf("../../%s/-/merge_requests/%d", g.path, number), Fragment: fmt.Sprint("note_", n.ID)}).String()
}

func (g *gitLab) Diff(ctx context.Context, number int) (map[string]File, error) {
	list, err := labPages[struct {
		Path    string `json:"new_path"`
		OldPath string `json:"old_path"`
		Diff    string
	}](ctx, g, g.at(number, "/diffs"), "")
	files := map[string]File{}
	for _, f := range list {
		files[f.Path] = File{f.Path, cmp.Or(f.OldPath, f.Path), f.Diff}
	}
	return files, err
}

// Post makes a thread for each comment. GitLab's only way to send them as one would publish the user's own drafts too.
func (g *gitLab) Post(ctx context.Context, pull Pull, review Review) (string, error) {
	for _, c := range review.Comments {
		at := position{"text", pull.mergeBase, pull.BaseCommit, pull.Head, c.OldPath, c.Path, c.OldLast, c.Last}
		if _, err := g.call(ctx, g.at(pull.Number, "/discussions"), map[string]any{"body": c.Body, "position": at}, &struct{}{}); err != nil {
			return "", err
		}
	}
	var posted note
	_, err := g.call(ctx, g.at(pull.Number, "/notes"), map[string]any{"body": review.Summary}, &posted)
	return g.link(pull.Number, posted), err
}
