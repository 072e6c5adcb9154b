package pull

import (
	"slices"
	"strings"

	"gitreview/gate"
	"gitreview/internal/review"
)

// public returns a report without the findings of other work that the remote does not know of.
func (p *publisher) public(report *review.Report) *review.Report {
	out := *report
	out.Findings, out.Fixed = nil, slices.Clone(report.Fixed)
	for _, f := range report.Findings {
		if !f.Foreign || p.past.findings[f.ID] || p.synced != nil && p.synced.Knows(f.ID) {
			out.Findings = append(out.Findings, p.worded(f))
			continue
		}
		out.Fixed = slices.DeleteFunc(out.Fixed, func(id string) bool { return id == f.ID })
		if f.Blocking {
			p.Notify("the blocker " + f.ID + " comes from other, unpushed work, so it is not published")
		}
	}
	out.Rating = new(gate.Rate(out.Findings).Score)
	return &out
}

// worded gives a finding the words of a raise that quotes the pull request. Unpushed work may have raised it again.
func (p *publisher) worded(f gate.Finding) gate.Finding {
	if len(f.Dossier.Raises) < 2 || f.State != gate.Open {
		return f
	}
	file, _ := p.w.Repo.Read(p.pull.Head + ":" + string(f.File))
	elsewhere := func(c gate.Claim) bool { return !strings.Contains(file.Data, strings.TrimSuffix(c.Evidence, "…")) }
	if !elsewhere(f.Claim) {
		return f
	}
	d := f.Dossier
	if d.Raises = slices.DeleteFunc(slices.Clone(d.Raises), func(r gate.Raise) bool { return elsewhere(r.Claim) }); len(d.Raises) > 0 {
		c := gate.Summarize(d).Claim
		f.Title, f.Body, f.Fix, f.Evidence = c.Title, c.Body, c.Fix, c.Evidence
	}
	return f
}
