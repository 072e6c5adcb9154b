package forgetest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"
)

// The routes are spelled as in GitHub's OpenAPI description.
func (f *Forge) gitHub() map[string]handler {
	const pulls = " /api/v3/repos/{owner}/{repo}/pulls"
	return map[string]handler{
		"GET /api/v3/user":                        f.user,
		"POST /api/graphql":                       f.viewer,
		"GET" + pulls:                             f.listPulls,
		"GET" + pulls + "/{pull_number}":          func(c *call) (int, any) { return http.StatusOK, f.pull(c.number) },
		"GET" + pulls + "/{pull_number}/files":    f.listFiles,
		"GET" + pulls + "/{pull_number}/reviews":  f.listReviews,
		"POST" + pulls + "/{pull_number}/reviews": f.createReview,
	}
}

func (f *Forge) user(c *call) (int, any) {
	if strings.HasSuffix(c.user, "[bot]") {
		return refuse(http.StatusForbidden, "Resource not accessible by integration")
	}
	if c.user == "reader" {
		c.header.Set("X-OAuth-Scopes", "gist, read:org")
	}
	return http.StatusOK, object{"login": c.user}
}

func (f *Forge) viewer(c *call) (int, any) {
	return http.StatusOK, object{"data": object{"viewer": object{"login": c.user}}}
}

func (f *Forge) pull(number int) object {
	p := f.pulls[number]
	return object{
		"number": number, "html_url": fmt.Sprintf("%s/acme/shop/pull/%d", f.URL, number), "title": p.Title, "body": p.Body, "draft": p.Draft,
		"state": strings.Replace(p.State, "merged", "closed", 1), "merged": p.State == "merged",
		"user": object{"login": "author", "type": map[bool]string{true: "Bot", false: "User"}[p.Bot]},
		"base": object{"ref": p.Base, "sha": p.BaseCommit, "repo": object{"full_name": "acme/shop"}},
		"head": object{"ref": p.Branch, "sha": f.head(number), "repo": object{"full_name": p.Owner + "/shop"}},
	}
}

func (f *Forge) listPulls(c *call) (int, any) {
	var list []object
	for number, p := range f.pulls {
		if p.State == c.FormValue("state") && p.Owner+":"+p.Branch == c.FormValue("head") {
			list = append(list, f.pull(number))
		}
	}
	return page(c, list)
}

func (f *Forge) listFiles(c *call) (int, any) {
	var list []object
	for _, file := range f.files(c.number) {
		list = append(list, object{"filename": file.path, "previous_filename": file.oldPath, "patch": file.patch})
	}
	return page(c, list)
}

func (f *Forge) review(i int) object {
	r := f.state.Reviews[i]
	return object{
		"user": object{"login": r.User}, "body": r.Body, "state": map[bool]string{true: "PENDING", false: "COMMENTED"}[r.Event == ""],
		"html_url": fmt.Sprintf("%s/acme/shop/pull/%d#pullrequestreview-%d", f.URL, r.Pull, i+1),
	}
}

func (f *Forge) listReviews(c *call) (int, any) {
	var list []object
	for i, r := range f.state.Reviews {
		if r.Pull == c.number && (r.Event != "" || r.User == c.user) {
			list = append(list, f.review(i))
		}
	}
	return page(c, list)
}

func (f *Forge) createReview(c *call) (int, any) {
	r := Review{Pull: c.number, User: c.user}
	if err := json.Unmarshal(c.body, &r); err != nil {
		return refuse(http.StatusBadRequest, "Problems parsing JSON")
	}
	if problem := f.objection(r); problem != "" {
		f.state.Faults = append(f.state.Faults, problem)
		return http.StatusUnprocessableEntity, object{"message": "Unprocessable Entity", "errors": []string{problem}}
	}
	f.state.Reviews = append(f.state.Reviews, r)
	return http.StatusOK, f.review(len(f.state.Reviews) - 1)
}

func (f *Forge) objection(r Review) string {
	long := func(body string) bool { return utf8.RuneCountInString(body) > 65536 }
	switch {
	case r.Event != "COMMENT":
		return "the review is more than a comment"
	case long(r.Body):
		return "the body is too long"
	case slices.ContainsFunc(f.state.Reviews, func(old Review) bool { return old.Pull == r.Pull && old.User == r.User && old.Event == "" }):
		return "the user has a pending review"
	}
	files := f.files(r.Pull)
	for _, c := range r.Comments {
		shown := rows(files, c.Path)
		switch {
		case long(c.Body):
			return "a comment is too long"
		case shown[c.Line].hunk == 0:
			return "a line is not in the diff"
		case c.StartLine != 0 && (c.StartLine >= c.Line || shown[c.StartLine].hunk != shown[c.Line].hunk):
			return "a range does not start earlier in the same hunk"
		}
	}
	return ""
}
