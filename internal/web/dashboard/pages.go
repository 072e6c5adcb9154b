package dashboard

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"gitreview/internal/fault"
	"gitreview/internal/overview"
	"gitreview/internal/panel"
	"gitreview/internal/subject"
	"gitreview/internal/web"
)

func tasksPage(w *subject.Workspace, q query) (any, error) {
	return overview.ReadTasks(w, overview.TaskQuery{Text: q.Get("q"), Status: q.Get("status"), Page: q.Number("page")})
}

func taskPage(w *subject.Workspace, q query) (any, error) {
	return overview.ReadTask(w, q.Get("name"), q.Number("page"))
}

func iterationPage(w *subject.Workspace, q query) (any, error) {
	return overview.ReadIteration(w, q.Get("task"), q.Get("diff"), q.Number("from"))
}

func transcriptPage(w *subject.Workspace, q query) (any, error) {
	it, call, err := overview.ReadCall(w, q.Get("task"), q.Get("diff"), q.Number("call"))
	return map[string]any{"Iteration": it, "Call": call}, err
}

func findingsPage(w *subject.Workspace, q query) (any, error) {
	return overview.Search(w, overview.FindingQuery{
		Text: q.Get("q"), State: q.Get("state"), Priority: q.Get("priority"), Role: q.Get("role"), Model: q.Get("model"), Page: q.Number("page"),
	})
}

func findingPage(w *subject.Workspace, q query) (any, error) {
	return overview.ReadFinding(w, q.Get("id"))
}

// panels is a page of the sessions on this machine.
type panels struct {
	List []panel.Summary
	More bool
}

const panelsPerPage = 30

func panelsPage(_ *subject.Workspace, q query) (any, error) {
	all, err := panel.List("")
	if err != nil {
		return nil, err
	}
	list := slices.DeleteFunc(all.Sessions, func(s panel.Summary) bool {
		return s.Kind != cmp.Or(q.Get("kind"), s.Kind) || !overview.Matches(q.Get("q"), s.ID, s.Topic, s.Task, s.Kind)
	})
	list = list[min(q.Number("page")*panelsPerPage, len(list)):]
	return panels{list[:min(panelsPerPage, len(list))], len(list) > panelsPerPage}, nil
}

func panelPage(_ *subject.Workspace, q query) (any, error) {
	result, err := panel.Read(q.Get("id"))
	if err != nil && fault.KindOf(err) == fault.Usage {
		err = fmt.Errorf("%w: a panel is kept only on the machine where it ran, and this one has none of that id", web.ErrNotFound)
	}
	return result, err
}

func searchPage(w *subject.Workspace, q query) (any, error) {
	tasks, tasksErr := tasksPage(w, q)
	findings, findingsErr := findingsPage(w, q)
	panels, panelsErr := panelsPage(w, q)
	return map[string]any{"Tasks": tasks, "Findings": findings, "Panels": panels}, errors.Join(tasksErr, findingsErr, panelsErr)
}
