package notes

import (
	"cmp"
	"slices"
)

// Active is a task with its last page of iterations. It has at least one, or an attempt.
type Active struct {
	Name string
	Task
	Attempts []Iteration // see Unfinished
}

// Time is when the task was last reviewed, completely or not.
func (a Active) Time() string { return max(a.Task.Time(), Task{Iterations: a.Attempts}.Time()) }

// Unfinished returns a task's attempts since the iterations in t, oldest first and one for each diff id.
// It goes by clocks, so no verdict may rest on it.
func (s *Store) Unfinished(name string, t Task) ([]Iteration, error) {
	records, _, err := s.latest(attemptsKey(name), recentPages)
	attempts, _ := decode[Iteration](byID(records), "attempt", nil)
	since := t.Time()
	attempts = Fold(slices.DeleteFunc(attempts, func(it Iteration) bool { return it.Time <= since }))
	slices.SortStableFunc(attempts, func(a, b Iteration) int { return cmp.Compare(a.Time, b.Time) })
	return attempts, err
}

// Active returns the n tasks that were last reviewed, latest first, and whether there may be others. Its cost depends
// on n alone. It goes by clocks, so no verdict may rest on it.
//
// Each iteration lists its task again, unless the last recentPages have it. So a task that is listed further back
// than that from the pages that hold n names was last reviewed before any of those.
func (s *Store) Active(n int) (tasks []Active, more bool, err error) {
	page, err := s.pages(tasksKey())
	seen := map[string]bool{}
	for slack := recentPages - 1; page > 0 && err == nil && (len(tasks) < n || slack > 0); page-- {
		if len(tasks) >= n {
			slack--
		}
		var records []Record
		records, err = s.read(tasksKey().page(page - 1))
		names, _ := decode[taskName](records, "task", nil)
		attempted, _ := decode[taskName](records, "attempted", nil)
		for _, name := range append(names, attempted...) {
			if seen[name.Task] {
				continue
			}
			seen[name.Task] = true
			t, failed := s.Task(name.Task, 1)
			attempts, attemptsErr := s.Unfinished(name.Task, t)
			if err = cmp.Or(err, failed, attemptsErr); len(t.Iterations)+len(attempts) > 0 {
				tasks = append(tasks, Active{name.Task, t, attempts})
			}
		}
	}
	slices.SortFunc(tasks, func(a, b Active) int { return cmp.Or(cmp.Compare(b.Time(), a.Time()), cmp.Compare(a.Name, b.Name)) })
	return tasks[:min(n, len(tasks))], page > 0 || len(tasks) > n, err
}

// Time is when the task was last reviewed.
func (t Task) Time() (latest string) {
	for _, it := range t.Iterations {
		latest = max(latest, it.Time)
	}
	return latest
}

// Earlier is Task without the last so many pages. It also says whether there are earlier ones still.
func (s *Store) Earlier(name string, skip, pages int) (t Task, more bool, err error) {
	count, err := s.pages(taskKey(name))
	if skip == 0 && count <= pages && err == nil {
		t, err = s.Task(name, pages)
		return t, false, err
	}
	var records []Record
	for n := max(0, count-skip-pages); n < count-skip && err == nil; n++ {
		var page []Record
		page, err = s.read(taskKey(name).page(n))
		records = append(records, page...)
	}
	runs, doubt := decode[Iteration](byID(records), "iteration", nil)
	t = Task{Iterations: Fold(runs), Doubt: doubt}
	if last, ok := t.Last(); ok {
		t.Total = last.N
	}
	return t, count > skip+pages, err
}
