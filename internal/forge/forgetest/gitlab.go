package forgetest

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

func (f *Forge) gitLab() map[string]handler {
	const requests = " /api/v4/projects/{project}/merge_requests"
	ok := func(answer func(*call) object) handler {
		return func(c *call) (int, any) { return http.StatusOK, answer(c) }
	}
	return map[string]handler{
		"GET /api/v4/user": ok(func(c *call) object { return object{"username": c.user} }),
		"GET /api/v4/personal_access_tokens/self": ok(func(c *call) object {
			return object{"scopes": []string{map[bool]string{true: "read_api", false: "api"}[c.user == "reader"]}}
		}),
		"GET /api/v4/users/{id}": ok(func(c *call) object {
			number, _ := strconv.Atoi(c.PathValue("id")) // each has an author of its own
			return object{"id": number, "username": "author", "bot": f.pulls[number].Bot}
		}),
		"GET /api/v4/projects/{project}":                 ok(func(c *call) object { return object{"id": projectID(c.PathValue("project"))} }),
		"GET" + requests:                                 f.listMergeRequests,
		"GET" + requests + "/{pull_number}":              ok(func(c *call) object { return f.mergeRequest(c.number) }),
		"GET" + requests + "/{pull_number}/diffs":        f.listDiffs,
		"GET" + requests + "/{pull_number}/notes":        f.listNotes,
		"POST" + requests + "/{pull_number}/notes":       f.createNote,
		"POST" + requests + "/{pull_number}/discussions": f.createNote,
	}
}

func projectID(path string) int { return map[bool]int{true: 1, false: 2}[path == "acme/shop"] }

func (f *Forge) mergeRequest(number int) object {
	p := f.pulls[number]
	return object{
		"iid": number, "web_url": fmt.Sprintf("%s/acme/shop/-/merge_requests/%d", f.URL, number), "title": p.Title, "description": p.Body,
		"state": strings.Replace(p.State, "open", "opened", 1), "draft": p.Draft, "author": object{"id": number, "username": "author"},
		"source_branch": p.Branch, "target_branch": p.Base, "source_project_id": projectID(p.Owner + "/shop"), "target_project_id": 1, "sha": f.head(number),
		"diff_refs": object{"base_sha": f.mergeBase(number), "start_sha": p.BaseCommit, "head_sha": f.head(number)},
	}
}

func (f *Forge) listMergeRequests(c *call) (int, any) {
	var list []object
	for number, p := range f.pulls {
		if p.State == "open" && p.Branch == c.FormValue("source_branch") {
			list = append(list, f.mergeRequest(number))
		}
	}
	return page(c, list)
}

func (f *Forge) listDiffs(c *call) (int, any) {
	var list []object
	for _, file := range f.files(c.number) {
		list = append(list, object{"new_path": file.path, "old_path": file.oldPath, "diff": file.patch + "\n"})
	}
	return page(c, list)
}

func (f *Forge) listNotes(c *call) (int, any) {
	var list []object
	for i, r := range f.state.Reviews {
		if r.Pull == c.number {
			list = append(list, object{"id": i + 1, "body": r.Body, "author": object{"username": r.User}})
		}
	}
	return page(c, list)
}

func (f *Forge) createNote(c *call) (int, any) {
	r := Review{Pull: c.number, User: c.user, Event: "COMMENT", Body: gjson.GetBytes(c.body, "body").Str}
	for line := range strings.Lines(r.Body) {
		if strings.HasPrefix(strings.TrimSpace(line), "/close") {
			f.state.Faults = append(f.state.Faults, "a quick action")
		}
	}
	if at := gjson.GetBytes(c.body, "position").Get; strings.HasSuffix(c.URL.Path, "/discussions") {
		files, comment := f.files(c.number), Comment{Path: at("new_path").Str, Line: int(at("new_line").Int()), OldLine: int(at("old_line").Int())}
		shown := rows(files, comment.Path)[comment.Line]
		named := slices.ContainsFunc(files, func(f file) bool { return f.path == comment.Path && f.oldPath == at("old_path").Str })
		current := at("base_sha").Str == f.mergeBase(c.number) && at("start_sha").Str == f.pulls[c.number].BaseCommit && at("head_sha").Str == f.head(c.number)
		if shown.hunk == 0 || shown.old != comment.OldLine || !named || !current {
			f.state.Faults = append(f.state.Faults, "a position that is not in the diff")
			return refuse(http.StatusBadRequest, "line_code must be a valid line code")
		}
		r.Comments = []Comment{comment}
	}
	f.state.Reviews = append(f.state.Reviews, r)
	return http.StatusCreated, object{"id": len(f.state.Reviews)}
}
