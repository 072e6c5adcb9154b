// Package stat owns the account of a period: what each model and role cost, from this machine's call log,
// and what became of its findings, from the repository's notes.
package stat

import (
	"cmp"
	"slices"
	"time"

	"gitreview/gate"
	"gitreview/internal/calllog"
	"gitreview/internal/git"
	"gitreview/notes"
)

// Report is a period, summed four ways. Its JSON form is a public interface.
type Report struct {
	V          int       `json:"v"`
	Since      time.Time `json:"since"`
	Repository string    `json:"repository"` // whose findings these are; empty outside one
	Total      Row       `json:"total"`
	Models     []Row     `json:"models"`
	Roles      []Row     `json:"roles"`
	Seats      []Row     `json:"seats"`

	Calls []calllog.Call `json:"-"` // those that were summed
}

// Row is one model, role or seat.
type Row struct {
	calllog.Total
	Findings *Findings `json:"findings"` // null outside a repository
}

// Findings counts those raised in the period, as they stand now. One that several seats raised counts once in each row.
type Findings struct {
	Raised       int `json:"raised"`
	Corroborated int `json:"corroborated"` // a second model raised it too, or a validation upheld it
	Fixed        int `json:"fixed"`
	Dismissed    int `json:"dismissed"`
	Refuted      int `json:"refuted"`
	Useful       int `json:"useful"` // as marked in the dashboard
	NotUseful    int `json:"not_useful"`
}

// raised is a finding, with the seats that raised it in the period.
type raised struct {
	gate.Finding
	by   []gate.Source
	vote string
}

// Read sums the period from a time until now. Its cost does not depend on what came before.
func Read(dir string, since time.Time) (*Report, error) {
	calls, err := calllog.Calls(since)
	if err != nil {
		return nil, err
	}
	repo := git.At(dir)
	defer repo.Close()
	layout, _ := repo.Layout()
	r := &Report{V: 1, Since: since.Truncate(time.Second), Repository: cmp.Or(layout.Top, layout.GitDir), Calls: calls}
	var findings []raised
	if r.Repository != "" {
		if findings, err = findingsSince(repo, since, calls); err != nil {
			return nil, err
		}
	}
	rows := func(totals []calllog.Total, key func(gate.Source) gate.Source) []Row {
		return r.rows(totals, findings, key)
	}
	sums := calllog.Sum(calls)
	r.Total = rows([]calllog.Total{sums.Total}, func(gate.Source) gate.Source { return gate.Source{} })[0]
	r.Models = rows(sums.ByModel, func(s gate.Source) gate.Source { return gate.Source{Model: s.Model} })
	r.Roles = rows(sums.ByRole, func(s gate.Source) gate.Source { return gate.Source{Role: s.Role} })
	r.Seats = rows(sums.BySeat, func(s gate.Source) gate.Source { return s })
	return r, nil
}

// findingsSince goes by the run that raised a finding, since a merge of notes can bring old records into the period.
func findingsSince(repo *git.Repo, since time.Time, calls []calllog.Call) (findings []raised, err error) {
	runs, err := notes.Recent(repo, since)
	if err != nil {
		return nil, err
	}
	inPeriod := runs.Ended
	for _, c := range calls { // a run that was killed left no iteration
		inPeriod[c.Run] = true
	}
	store := notes.Open(repo)
	for _, id := range runs.Findings {
		d, err := store.Dossier(id)
		if err != nil {
			return nil, err
		}
		var by []gate.Source
		for _, r := range d.Raises {
			if inPeriod[r.Run] && r.Model != gate.BuiltIn {
				by = append(by, r.Source)
			}
		}
		vote, err := store.Vote(id)
		if err != nil {
			return nil, err
		}
		if len(by) > 0 {
			findings = append(findings, raised{gate.Recall(d), by, vote})
		}
	}
	return findings, nil
}

// rows joins calls and findings. A seat that sat on another machine has findings and no calls.
func (r *Report) rows(totals []calllog.Total, findings []raised, key func(gate.Source) gate.Source) []Row {
	rows, counts := []Row{}, map[gate.Source]*Findings{}
	add := func(t calllog.Total) {
		row := Row{Total: t}
		if r.Repository != "" {
			row.Findings = &Findings{}
		}
		rows, counts[gate.Source{Model: t.Model, Role: t.Role}] = append(rows, row), row.Findings
	}
	for _, t := range totals {
		add(t)
	}
	for _, f := range findings {
		counted := map[gate.Source]bool{}
		for _, source := range f.by {
			k := key(source)
			if counts[k] == nil {
				add(calllog.Total{Model: k.Model, Role: k.Role})
			}
			if !counted[k] {
				counts[k].add(f)
			}
			counted[k] = true
		}
	}
	slices.SortFunc(rows, func(a, b Row) int { return cmp.Or(cmp.Compare(a.Model, b.Model), cmp.Compare(a.Role, b.Role)) })
	return rows
}

func (n *Findings) add(f raised) {
	n.Raised++
	upheld := func(v gate.Validation) bool { return v.Valid && v.Confidence >= gate.Confident }
	if f.Agreement > 1 || slices.ContainsFunc(f.Dossier.Validations, upheld) {
		n.Corroborated++
	}
	switch f.vote {
	case notes.Useful:
		n.Useful++
	case notes.NotUseful:
		n.NotUseful++
	}
	switch f.State {
	case gate.Fixed:
		n.Fixed++
	case gate.Dismissed:
		n.Dismissed++
	case gate.Refuted:
		n.Refuted++
	}
}
