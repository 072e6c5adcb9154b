package overview

import (
	"cmp"
	"fmt"
	"slices"

	"gitreview/gate"
	"gitreview/internal/fault"
	"gitreview/internal/ledger"
	"gitreview/internal/subject"
	"gitreview/notes"
)

// Finding is one as it stands now, with what people have said of it.
type Finding struct {
	gate.Finding
	Vote    string
	Tickets []string
	Raised  notes.Iteration // the first to name it, of those that were read
}

func annotate(w *subject.Workspace, f gate.Finding) (Finding, error) {
	vote, voteErr := w.Notes.Vote(f.ID)
	tickets, err := ledger.Tickets(w, notes.Ticket{Finding: f.ID})
	return Finding{Finding: f, Vote: vote, Tickets: tickets}, cmp.Or(voteErr, err)
}

// mentioned returns the findings that iterations name, those of the last first.
func mentioned(iterations ...notes.Iteration) (ids []string) {
	seen := map[string]bool{}
	for _, it := range slices.Backward(iterations) {
		for _, id := range slices.Concat(it.Open, it.New, it.Fixed) {
			if !seen[id] {
				seen[id], ids = true, append(ids, id)
			}
		}
	}
	return ids
}

// recall returns findings from their records alone, the most pressing first. A clone may lack some, and those are left out.
func recall(w *subject.Workspace, records *notes.View, ids []string, history []notes.Iteration) (findings []Finding, err error) {
	for _, id := range ids {
		d, err := records.Dossier(id)
		if err != nil {
			return nil, err
		}
		if len(d.Raises) == 0 {
			continue
		}
		f := gate.Recall(d)
		if f.Automatic() && f.State == gate.Open && lastFixed(id, history) { // such a fix has no record but the iteration
			f.State, f.Blocking, f.Note = gate.Fixed, false, "the check no longer finds it"
		}
		annotated, err := annotate(w, f)
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(history, func(it notes.Iteration) bool { return names(it, id) }); i >= 0 {
			annotated.Raised = history[i]
		}
		findings = append(findings, annotated)
	}
	sort(findings)
	return findings, nil
}

func names(it notes.Iteration, id string) bool {
	return slices.Contains(it.New, id) || slices.Contains(it.Open, id) || slices.Contains(it.Fixed, id)
}

func lastFixed(id string, history []notes.Iteration) bool {
	for _, it := range slices.Backward(history) {
		if fixed := slices.Contains(it.Fixed, id); fixed || slices.Contains(it.Open, id) {
			return fixed
		}
	}
	return false
}

func sort(findings []Finding) {
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(gate.First(a.Blocking, b.Blocking), gate.First(a.State == gate.Open, b.State == gate.Open), a.Priority-b.Priority)
	})
}

// withBlockers shows as open whatever check counts against the branch, though it was fixed in work that is not committed.
func withBlockers(findings []Finding, s Ship) []Finding {
	for i := 0; s.Decision != nil && i < len(findings); i++ {
		if at := slices.IndexFunc(s.Decision.Blockers, func(f gate.Finding) bool { return f.ID == findings[i].ID }); at >= 0 {
			open := s.Decision.Blockers[at]
			if findings[i].State == gate.Fixed {
				open.Note = "it was fixed in a reviewed change that the branch's commits do not have"
			}
			findings[i].Finding = open
		}
	}
	sort(findings)
	return findings
}

// ReadFinding returns a finding as git review show does.
func ReadFinding(w *subject.Workspace, id string) (Finding, error) {
	found, err := ledger.Find(w, []string{id})
	if err != nil && fault.KindOf(err) == fault.Usage {
		err = fmt.Errorf("finding %q is %w", id, ErrUnknown)
	}
	if err != nil {
		return Finding{}, err
	}
	return annotate(w, found[0])
}

// FindingQuery selects findings. An empty field selects all.
type FindingQuery struct {
	Text     string // words that must each be in the id, text, file, task, a role or a model
	State    string // a finding's, or Blocking
	Priority string // such as P1
	Role     string
	Model    string
	Page     int // from 0
}

// Blocking selects the blockers.
const Blocking = "blocking"

// Findings is a page of findings, the most pressing first.
type Findings struct {
	List          []Finding
	Total         int
	More          bool
	Roles, Models []string // that raised any of those searched
	Searched      int      // set if the search stopped after so many findings, with more in the notes
}

const (
	findingsPerPage  = 30
	searchedFindings = 1000
)

// Search looks through the findings of the tasks that were last reviewed.
func Search(w *subject.Workspace, q FindingQuery) (*Findings, error) {
	all, cut, err := recent(w)
	if err != nil {
		return nil, err
	}
	page := &Findings{}
	if cut {
		page.Searched = len(all)
	}
	for _, f := range all {
		for _, source := range f.Sources {
			page.Roles, page.Models = append(page.Roles, source.Role), append(page.Models, source.Model)
		}
	}
	page.Roles, page.Models = slices.Compact(slices.Sorted(slices.Values(page.Roles))), slices.Compact(slices.Sorted(slices.Values(page.Models)))
	all = slices.DeleteFunc(all, func(f Finding) bool { return !q.selects(f) })
	sort(all)
	start := min(q.Page*findingsPerPage, len(all))
	end := min(start+findingsPerPage, len(all))
	page.List, page.Total, page.More = all[start:end], len(all), end < len(all)
	return page, nil
}

// recent returns the latest findings, and whether there may be older ones.
func recent(w *subject.Workspace) (all []Finding, cut bool, err error) {
	tasks, cut, err := w.Notes.Active(searchedTasks)
	if err != nil {
		return nil, false, err
	}
	seen, records := map[string]bool{}, ledger.Counted(w)
	for _, t := range tasks {
		history, older, err := w.Notes.Earlier(t.Name, 0, 8*notePages)
		if err != nil {
			return nil, false, err
		}
		reviews := slices.Concat(history.Iterations, t.Attempts)
		ids := slices.DeleteFunc(mentioned(reviews...), func(id string) bool { return seen[id] })
		findings, err := recall(w, records, ids[:min(len(ids), searchedFindings-len(all))], reviews)
		for _, f := range findings {
			all, seen[f.ID] = append(all, f), true
		}
		if cut = cut || older; err != nil || len(all) == searchedFindings {
			return all, true, err
		}
	}
	return all, cut, nil
}

func (q FindingQuery) selects(f Finding) bool {
	is := func(wanted, value string) bool { return wanted == "" || wanted == value }
	fields := append([]string{f.ID, f.Title, f.Body, f.Fix, string(f.File), f.Raised.Task}, f.Tickets...)
	for _, s := range f.Sources {
		fields = append(fields, s.Role, s.Model)
	}
	return Matches(q.Text, fields...) && (is(q.State, f.State) || q.State == Blocking && f.Blocking) && is(q.Priority, fmt.Sprint("P", f.Priority)) &&
		slices.ContainsFunc(f.Sources, func(s gate.Source) bool { return is(q.Role, s.Role) && is(q.Model, s.Model) })
}
