package notes

import (
	"cmp"
	"errors"
	"slices"

	"gitreview/backends"
	"gitreview/gate"
)

// Iteration is a completed review of one diff id under one task. One that did not complete is an attempt.
type Iteration struct {
	Task   string   `json:"task"`
	N      int      `json:"iteration"`
	Diff   string   `json:"diff"`
	Scope  string   `json:"scope"`
	Branch string   `json:"branch,omitempty"`
	Base   string   `json:"base"` // the commit or tree that the diff starts from
	Tree   string   `json:"tree"`
	Files  int      `json:"files"`
	Time   string   `json:"time"` // for people; it decides nothing
	Status string   `json:"status"`
	Rating *float64 `json:"rating"`
	Roles  []string `json:"roles"`
	Models []string `json:"models"`
	Prompt string   `json:"prompt,omitempty"`
	Intent string   `json:"intent,omitempty"` // a hash of the task's text, as the intent role was last given it

	Blockers int      `json:"blockers"`
	Open     []string `json:"open"` // ids of findings
	New      []string `json:"new"`
	Fixed    []string `json:"fixed"`

	Runs  []string  `json:"runs"` // transcripts are filed under these
	Seats []SeatUse `json:"seats"`
}

// TimeFormat is how records write a time, always in UTC.
const TimeFormat = "2006-01-02T15:04:05.000Z"

// SeatUse is how one seat fared, without a provider's words, which may name things on this machine.
type SeatUse struct {
	Model   string          `json:"model"`
	Role    string          `json:"role"`
	Outcome string          `json:"outcome"`
	Failure string          `json:"failure,omitempty"`
	Seconds float64         `json:"seconds"`
	Usage   *backends.Usage `json:"usage"`
}

// Stamp records that a diff id was covered by a set of roles and models.
type Stamp struct {
	Diff   string   `json:"diff"`
	Roles  []string `json:"roles"`
	Models []string `json:"models"`
}

// Bypass records a commit that was let past the gate.
type Bypass struct {
	Diff   string      `json:"diff"`
	Task   string      `json:"task"`
	Branch string      `json:"branch,omitempty"`
	Base   string      `json:"base"`
	Paths  []gate.Path `json:"paths"` // the first few
	By     string      `json:"by"`
	Time   string      `json:"time"`
}

// Diff is what the note on a diff id holds. No verdict depends on it, so lines that cannot be read are passed over.
type Diff struct {
	Iterations []Iteration  `json:"iterations"`
	Attempts   []Iteration  `json:"attempts,omitempty"`
	Stamps     []Stamp      `json:"stamps"`
	Bypasses   []Bypass     `json:"bypasses,omitempty"`
	Raises     []gate.Raise `json:"-"`
}

// Diff returns the records on a diff id.
func (s *Store) Diff(id string) (d Diff, err error) {
	records, err := s.Note(id)
	records = byID(records)
	d.Iterations, _ = decode[Iteration](records, "iteration", nil)
	d.Attempts, _ = decode[Iteration](records, "attempt", nil)
	d.Stamps, _ = decode[Stamp](records, "stamp", nil)
	d.Bypasses, _ = decode[Bypass](records, "bypass", nil)
	d.Raises, _ = decode[gate.Raise](records, "finding", nil)
	return d, err
}

// Task is the latest part of a task's history.
type Task struct {
	Total      int         // of all its iterations, read or not
	Iterations []Iteration // oldest first, one for each diff id
	Doubt      error       // set if a line could not be read, so that there may be more
}

// Last returns the latest iteration.
func (t Task) Last() (Iteration, bool) {
	if len(t.Iterations) == 0 {
		return Iteration{}, false
	}
	return t.Iterations[len(t.Iterations)-1], true
}

// Task returns the iterations on a task's last pages, of 32 records each.
func (s *Store) Task(name string, pages int) (t Task, err error) {
	records, whole, err := s.latest(taskKey(name), pages)
	var runs []Iteration
	runs, t.Doubt = decode[Iteration](byID(records), "iteration", nil)
	t.Iterations = Fold(runs)
	for i := range t.Iterations {
		if whole { // two clones may each have used a number
			t.Iterations[i].N = i + 1
		}
		t.Total = max(i+1, t.Iterations[i].N)
	}
	return t, err
}

// Fold joins the runs of each diff id under each task into one iteration, which shows the latest outcome.
func Fold(runs []Iteration) []Iteration {
	slices.SortStableFunc(runs, func(a, b Iteration) int { return cmp.Or(a.N-b.N, cmp.Compare(a.Time, b.Time)) })
	iterations, at := []Iteration{}, map[[2]string]int{}
	for _, run := range runs {
		i, ok := at[[2]string{run.Task, run.Diff}]
		if !ok {
			at[[2]string{run.Task, run.Diff}] = len(iterations)
			iterations = append(iterations, run)
			continue
		}
		earlier := iterations[i]
		run.N, run.Base, run.Prompt = earlier.N, earlier.Base, cmp.Or(run.Prompt, earlier.Prompt)
		run.Runs, run.Seats, run.New = append(earlier.Runs, run.Runs...), append(earlier.Seats, run.Seats...), append(earlier.New, run.New...)
		iterations[i] = run
	}
	return iterations
}

// First returns the iteration with which a task began.
func (s *Store) First(task string) (first Iteration, ok bool, err error) {
	runs, err := all[Iteration](s, taskKey(task), "iteration", nil)
	if errors.Is(err, gate.ErrDoubt) || len(runs) == 0 {
		return first, false, err
	}
	return Fold(runs)[0], true, err
}

type taskName struct {
	Task string `json:"task"`
}

// Tasks returns the names on the last pages of the list of tasks.
func (s *Store) Tasks(pages int) (names []string, err error) {
	records, _, err := s.latest(tasksKey(), pages)
	tasks, _ := decode[taskName](records, "task", nil)
	for _, t := range tasks {
		names = append(names, t.Task)
	}
	slices.Sort(names)
	return slices.Compact(names), err
}

// Iteration files a completed review and returns its number. A diff id that the task has seen keeps its number,
// and is filed again only if there is news.
func (b *Batch) Iteration(it Iteration, diff Key) int {
	task, taskErr := b.Task(it.Task, recentPages)
	earlier, _ := all[Iteration](b.Store, diff, "iteration", nil)
	b.err = cmp.Or(b.err, taskErr)
	it.N = task.Total + 1
	for _, known := range append(task.Iterations, Fold(earlier)...) {
		if known.Task == it.Task && known.Diff == it.Diff {
			if it.N = known.N; len(it.Seats) == 0 && known.Status == it.Status && b.signedRound(it) {
				return it.N
			}
			break
		}
	}
	b.list("task", taskName{it.Task}, tasksKey())
	if b.add("iteration", it, diff); b.signing() {
		b.add("iteration", it, roundKey(it.Task, it.Diff))
	}
	b.list("iteration", it, taskKey(it.Task))
	return it.N
}

// Attempt files a review that did not complete. It is listed apart from the iterations, so that only browsing finds it.
func (b *Batch) Attempt(it Iteration, diff Key) {
	b.add("attempt", it, diff)
	b.list("attempted", taskName{it.Task}, tasksKey())
	b.list("attempt", it, attemptsKey(it.Task))
}

// Stamp files a quorum stamp.
func (b *Batch) Stamp(s Stamp, diff Key) { b.add("stamp", s, diff) }

// Bypass files a bypass.
func (b *Batch) Bypass(bypass Bypass, diff Key) {
	b.add("bypass", bypass, diff)
	b.list("bypass", bypass, bypassesKey(bypass.Branch))
}

// Bypasses returns the most recent bypasses on a branch.
func (s *Store) Bypasses(branch string) ([]Bypass, error) {
	records, _, err := s.latest(bypassesKey(branch), recentPages)
	bypasses, _ := decode[Bypass](byID(records), "bypass", nil)
	return bypasses, err
}
