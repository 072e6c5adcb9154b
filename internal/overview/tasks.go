// Package overview owns browsing the notes: tasks with their ship status, iterations with their diffs and seats, and
// searches. It writes nothing and calls no model. Each answer reads a bounded part of history, and says where it stopped.
package overview

import (
	"errors"
	"slices"
	"strings"

	"gitreview/internal/ledger"
	"gitreview/internal/ship"
	"gitreview/internal/subject"
	"gitreview/notes"
)

// ErrUnknown is in the error for a task, iteration or finding that the notes do not have.
var ErrUnknown = errors.New("not in the notes")

// Where a task stands. Only Ready is a pass.
const (
	Ready       = "ready"       // check passes
	Blocked     = "blocked"     // by an open blocker
	Unreviewed  = "unreviewed"  // check fails for another reason
	Incomplete  = "incomplete"  // its latest review did not complete, and check neither passes nor finds a blocker
	Uncommitted = "uncommitted" // its branch has no commit of its own yet
	Undecided   = "undecided"   // check cannot decide
	Closed      = "closed"      // its branch is gone, or has nothing that the base lacks
)

// Statuses lists where a task can stand.
func Statuses() []string {
	return []string{Blocked, Incomplete, Unreviewed, Ready, Uncommitted, Undecided, Closed}
}

// Ship is what check says on the branch of a task's latest iteration.
type Ship struct {
	Status   string
	Why      string
	Decision *ship.Decision // nil where nothing was decided
}

// shipOf also says which seats failed, if last is an attempt.
func shipOf(w *subject.Workspace, last notes.Iteration) Ship {
	s := checkBranch(w, last)
	if last.N > 0 || s.Status == Closed {
		return s
	}
	if s.Status == Unreviewed || s.Status == Uncommitted {
		s.Status = Incomplete
	}
	why := "the latest review did not complete"
	for _, seat := range last.Seats {
		if failed := ", " + seat.Model + " failed as " + seat.Role; seat.Failure != "" && !strings.Contains(why, failed) {
			why += failed
		}
	}
	s.Why = strings.Replace(why, ",", ":", 1) + "; " + s.Why
	return s
}

func checkBranch(w *subject.Workspace, last notes.Iteration) Ship {
	on, tip, err := w.On(last.Branch, last.Task)
	switch {
	case err != nil:
		return Ship{Status: Undecided, Why: err.Error()}
	case last.Branch == "":
		return Ship{Status: Undecided, Why: "it was not reviewed on a branch; run git review check where it is checked out"}
	case tip == "":
		return Ship{Status: Closed, Why: "its branch is not here"}
	}
	d, err := ship.Check(on, ship.Request{Head: tip})
	switch {
	case errors.Is(err, ship.ErrNothing) && last.Base == tip:
		return Ship{Status: Uncommitted, Why: "what was reviewed is not committed"}
	case errors.Is(err, ship.ErrNothing):
		return Ship{Status: Closed, Why: "its base has every commit"}
	case err != nil:
		return Ship{Status: Undecided, Why: err.Error()}
	case d.Passed && last.Base == tip:
		return Ship{Ready, "its commits pass; the latest reviewed change is not committed", d}
	case d.Passed:
		return Ship{Ready, "every file was seen, and no blocker is open", d}
	case len(d.Blockers) > 0:
		return Ship{Blocked, strings.Join(d.Reasons, "; "), d}
	}
	return Ship{Unreviewed, strings.Join(d.Reasons, "; "), d}
}

// Summary is a task, with some of its iterations.
type Summary struct {
	notes.Active
	Latest  notes.Iteration // or attempt
	Ship    Ship
	Tickets []string
}

// Reviews returns the iterations, and then the attempts since.
func (s Summary) Reviews() []notes.Iteration { return slices.Concat(s.Iterations, s.Attempts) }

func summarize(w *subject.Workspace, t notes.Active) (s Summary, err error) {
	s = Summary{Active: t}
	s.Latest, _ = notes.Task{Iterations: s.Reviews()}.Last()
	s.Tickets, err = ledger.Tickets(w, notes.Ticket{Task: t.Name})
	return s, err
}

// TaskQuery selects tasks. Its zero value is the first page of all.
type TaskQuery struct {
	Text   string // words that must each be in the name, the branch, a model or a link
	Status string
	Page   int // from 0
}

// Tasks is a page of tasks, the most recently reviewed first.
type Tasks struct {
	List     []Summary
	More     bool
	Searched int // set if a search stopped after so many tasks
}

const (
	tasksPerPage  = 20
	searchedTasks = 500
)

// ReadTasks returns a page of tasks.
func ReadTasks(w *subject.Workspace, q TaskQuery) (*Tasks, error) {
	skip, searching := q.Page*tasksPerPage, q.Text != "" || q.Status != ""
	n := skip + tasksPerPage
	if searching {
		n = searchedTasks
	}
	active, more, err := w.Notes.Active(n)
	if err != nil {
		return nil, err
	}
	page := &Tasks{More: more && !searching}
	for _, t := range active {
		s, err := summarize(w, t)
		if err != nil {
			return nil, err
		}
		if !Matches(q.Text, slices.Concat([]string{s.Name, s.Latest.Branch}, s.Latest.Models, s.Tickets)...) {
			continue
		}
		if q.Status != "" {
			if s.Ship = shipOf(w, s.Latest); s.Ship.Status != q.Status {
				continue
			}
		}
		if skip--; skip >= 0 {
			continue
		}
		if len(page.List) == tasksPerPage {
			page.More = true
			return page, nil
		}
		if q.Status == "" {
			s.Ship = shipOf(w, s.Latest)
		}
		if s.Task, err = w.Notes.Task(s.Name, notePages); err != nil { // its last page may have only just begun
			return nil, err
		}
		page.List = append(page.List, s)
	}
	if searching && more {
		page.Searched = searchedTasks
	}
	return page, nil
}

// Matches says whether each word of a query is in one of the fields, in any letter case.
func Matches(query string, fields ...string) bool {
	text := strings.ToLower(strings.Join(fields, "\n"))
	return !slices.ContainsFunc(strings.Fields(strings.ToLower(query)), func(word string) bool {
		return !strings.Contains(text, strings.TrimPrefix(word, "#"))
	})
}
