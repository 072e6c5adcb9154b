package mcp

import (
	"gitreview/gate"
	"gitreview/internal/fault"
	"gitreview/internal/ledger"
	"gitreview/internal/render"
	"gitreview/internal/ship"
	"gitreview/internal/subject"
	"gitreview/internal/view"
)

func status(c *call, in Place) *Result {
	return c.in(in, func(w *subject.Workspace) *Result { return shown(view.Status)(ship.ReadStatus(w)) })
}

type findingsInput struct {
	IDs []string `json:"ids,omitempty" jsonschema:"Only these findings, whatever their state."`
	All bool     `json:"all,omitempty" jsonschema:"Also those that are fixed, dismissed, refuted or of low confidence."`
	Place
}

type findingList struct {
	Findings []gate.Finding `json:"findings"`
}

func findings(c *call, in findingsInput) *Result {
	return c.in(in.Place, func(w *subject.Workspace) *Result {
		if len(in.IDs) > 0 {
			found, err := ledger.Find(w, in.IDs)
			return shown(viewFindings)(findingList{found}, err)
		}
		found, err := ledger.Standing(w)
		wanted := func(f gate.Finding) bool { return in.All || f.State == gate.Open && f.Confidence >= gate.Confident }
		return shown(viewFindings)(findingList{gate.Select(found, wanted)}, err)
	})
}

func viewFindings(p *render.Page, list findingList) {
	view.Findings(p, list.Findings, true)
	for _, state := range []string{gate.Fixed, gate.Dismissed, gate.Refuted} {
		view.Closed(p, "Now "+state, gate.Select(list.Findings, func(f gate.Finding) bool { return f.State == state }))
	}
	p.Line("%s. This does not say that the change was reviewed; status and check do.", render.Count(len(list.Findings), "finding"))
}

type checkInput struct {
	Base         string `json:"base,omitempty" jsonschema:"The branch to ship to. Default: the repository's default branch."`
	MinRoles     uint16 `json:"min_roles,omitempty" jsonschema:"Demand this many roles for every file, on top of the policy."`
	MinModels    uint16 `json:"min_models,omitempty" jsonschema:"Demand this many models for every file, on top of the policy."`
	MinIter      uint16 `json:"min_iter,omitempty" jsonschema:"Demand this many reviews of the task."`
	MaxDismissed *int   `json:"max_dismissed,omitempty" jsonschema:"Allow at most this many dismissed findings."`
	Place
}

func check(c *call, in checkInput) *Result {
	if in.MaxDismissed != nil && *in.MaxDismissed < 0 {
		return failure(fault.Usage.Errorf("max_dismissed is negative; give 0 or more"))
	}
	return c.in(in.Place, func(w *subject.Workspace) *Result {
		d, err := ship.Check(w, ship.Request{Base: in.Base, MinRoles: int(in.MinRoles), MinModels: int(in.MinModels), MinIter: int(in.MinIter), MaxDismissed: in.MaxDismissed})
		if err != nil {
			return failure(err)
		}
		return newResult(Passed, d, func(p *render.Page) { view.Check(p, d) }, d.Err())
	})
}

type dismissInput struct {
	IDs    []string `json:"ids" jsonschema:"The findings' ids."`
	Reason string   `json:"reason" jsonschema:"Why the finding is wrong, or who accepted it. People read this before shipping."`
	Place
}

func dismiss(c *call, in dismissInput) *Result {
	return c.in(in.Place, func(w *subject.Workspace) *Result {
		return shown(view.Decided)(ledger.Decide(w, gate.Dismiss, in.IDs, in.Reason, ledger.ViaMCP))
	})
}
