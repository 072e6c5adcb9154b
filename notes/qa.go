package notes

import (
	"cmp"
	"slices"
)

// QARun is a run of QA suites under a task. It earns no coverage, and holds nothing that a page, bot or model said.
type QARun struct {
	Task    string    `json:"task"`
	Run     string    `json:"run"`
	Time    string    `json:"time"`
	SUT     string    `json:"sut"` // web, bot or backend
	Commit  string    `json:"commit,omitempty"`
	Dirty   bool      `json:"dirty"`
	Status  string    `json:"status"`
	Passed  int       `json:"passed"`
	Failed  int       `json:"failed"`
	Blocked int       `json:"blocked"`
	NotRun  int       `json:"not_run"`
	Cases   []QACase  `json:"cases,omitempty"` // the first few that did not pass
	Seats   []SeatUse `json:"seats,omitempty"`
}

// QACase is one case's outcome.
type QACase struct {
	Suite  string `json:"suite"`
	Line   int    `json:"line"`
	Title  string `json:"title"`
	Status string `json:"status"`
}

// QARun files a run.
func (b *Batch) QARun(r QARun) { b.list("qa", r, qaKey(r.Task)) }

// QARuns returns the runs on a task's last pages, oldest first.
func (s *Store) QARuns(task string, pages int) ([]QARun, error) {
	records, _, err := s.latest(qaKey(task), pages)
	runs, _ := decode[QARun](byID(records), "qa", nil)
	slices.SortStableFunc(runs, func(a, b QARun) int { return cmp.Compare(a.Time, b.Time) })
	return append([]QARun{}, runs...), err
}
