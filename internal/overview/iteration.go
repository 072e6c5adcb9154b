package overview

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gitreview/gate"
	"gitreview/internal/calllog"
	"gitreview/internal/git"
	"gitreview/internal/ledger"
	"gitreview/internal/subject"
	"gitreview/notes"
)

// Iteration is one review of one diff, in full. If no run of it completed, it has no number.
type Iteration struct {
	notes.Iteration
	Previous, Next *notes.Iteration // where they are among the task's latest
	Findings       []Finding
	Runs           []Run
	Change         Change
}

// Run is one time that seats were asked about a diff.
type Run struct {
	Time     string
	Complete bool
	Seats    []Seat
}

// Seat is a model under a role in one run. Several chairs of that model and role are one seat.
type Seat struct {
	notes.SeatUse
	Calls    []Call // none if the transcripts are not on this machine
	Recovery string // what came of its failure, or of a failed call; empty if there was none
	Unfilled bool   // no model made up for it
}

// Call is a transcript, with its number among those of the iteration, from 1.
type Call struct {
	N int
	calllog.Transcript
}

// ReadIteration returns a task's review of a diff id, with a page of its files that starts at number from, counted from 0.
func ReadIteration(w *subject.Workspace, task, diff string, from int) (*Iteration, error) {
	it, history, err := find(w, task, diff)
	if err != nil {
		return nil, err
	}
	if it.Findings, err = recall(w, ledger.Counted(w), mentioned(it.Iteration), history.Iterations); err != nil {
		return nil, err
	}
	if latest, ok := history.Last(); ok && slices.ContainsFunc(it.Findings, func(f Finding) bool { return f.Severe && f.State != gate.Open }) {
		it.Findings = withBlockers(it.Findings, shipOf(w, latest))
	}
	it.Change = readChange(w, it, from)
	return it, nil
}

// ReadCall returns one of an iteration's transcripts. The iteration has its runs, and no findings or change.
func ReadCall(w *subject.Workspace, task, diff string, n int) (*Iteration, Call, error) {
	it, _, err := find(w, task, diff)
	if err != nil {
		return nil, Call{}, err
	}
	for _, run := range it.Runs {
		for _, seat := range run.Seats {
			if i := slices.IndexFunc(seat.Calls, func(c Call) bool { return c.N == n }); i >= 0 {
				return it, seat.Calls[i], nil
			}
		}
	}
	return nil, Call{}, fmt.Errorf("that transcript is %w or on this machine; old ones are pruned", ErrUnknown)
}

func find(w *subject.Workspace, task, diff string) (it *Iteration, history notes.Task, err error) {
	var record notes.Diff
	if git.IsID(diff) {
		if record, err = w.Notes.Diff(diff); err != nil {
			return nil, history, err
		}
	}
	if history, err = w.Notes.Task(task, notePages); err != nil {
		return nil, history, err
	}
	others := func(it notes.Iteration) bool { return it.Task != task }
	complete, attempts := slices.DeleteFunc(record.Iterations, others), slices.DeleteFunc(record.Attempts, others)
	at := slices.IndexFunc(history.Iterations, func(it notes.Iteration) bool { return it.Diff == diff })
	if len(complete) == 0 && at >= 0 { // a clone may have the task's list and not the diff's note
		complete = []notes.Iteration{history.Iterations[at]}
	}
	if len(complete)+len(attempts) == 0 {
		return nil, history, fmt.Errorf("that iteration of task %q is %w", task, ErrUnknown)
	}
	shown := complete
	if len(shown) == 0 {
		shown = attempts
	}
	it = &Iteration{Iteration: notes.Fold(slices.Clone(shown))[0]}
	if at >= 0 {
		it.N = history.Iterations[at].N
		if at > 0 {
			it.Previous = &history.Iterations[at-1]
		}
		if at+1 < len(history.Iterations) {
			it.Next = &history.Iterations[at+1]
		}
	}
	it.Runs = runs(slices.Concat(complete, attempts))
	return it, history, nil
}

// runs returns those that asked any seat, oldest first.
func runs(records []notes.Iteration) (list []Run) {
	calls := 0
	slices.SortStableFunc(records, func(a, b notes.Iteration) int { return cmp.Compare(a.Time, b.Time) })
	for _, record := range records {
		run := Run{Time: record.Time, Complete: record.N > 0} // an attempt has no number
		for _, use := range record.Seats {
			run.add(use)
		}
		for _, id := range record.Runs {
			transcripts, _ := calllog.Transcripts(id) // a seat with none says so
			for _, t := range transcripts {
				if seat := run.seat(t.Model, t.Role); seat != nil {
					calls++
					seat.Calls = append(seat.Calls, Call{calls, t})
				}
			}
		}
		if len(run.Seats) > 0 {
			list = append(list, run)
		}
	}
	for i, run := range list {
		for j := range run.Seats {
			run.Seats[j].explain(list[i:])
		}
	}
	return list
}

func (r *Run) seat(model, role string) *Seat {
	if i := slices.IndexFunc(r.Seats, func(s Seat) bool { return s.Model == model && s.Role == role }); i >= 0 {
		return &r.Seats[i]
	}
	return nil
}

func (r *Run) add(use notes.SeatUse) {
	seat := r.seat(use.Model, use.Role)
	if seat == nil {
		r.Seats = append(r.Seats, Seat{SeatUse: use})
		return
	}
	if seat.Seconds, seat.Usage = seat.Seconds+use.Seconds, seat.Usage.Add(use.Usage); use.Failure != "" {
		seat.Outcome, seat.Failure = use.Outcome, use.Failure
	}
}

// explain says how a failure was recovered, given the seat's own run and the later ones.
func (s *Seat) explain(runs []Run) {
	if s.Failure == "" {
		if i := slices.IndexFunc(s.Calls, func(c Call) bool { return c.Error != "" }); i >= 0 {
			if s.Recovery = "It answered on a retry."; strings.HasPrefix(s.Calls[i].Error, "invalid:") {
				s.Recovery = "It repaired its answer when asked."
			}
		}
		return
	}
	for i, run := range runs {
		at := slices.IndexFunc(run.Seats, func(other Seat) bool { return other.Role == s.Role && other.Failure == "" })
		switch {
		case at >= 0 && i == 0:
			s.Recovery = run.Seats[at].Model + " took over the role."
			return
		case at >= 0:
			s.Recovery = run.Seats[at].Model + " filled the role when the review was run again."
			return
		}
	}
	s.Recovery, s.Unfilled = "No model took its place.", true
}
