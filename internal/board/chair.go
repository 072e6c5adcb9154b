package board

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"gitreview/backends"
	"gitreview/internal/calllog"
	"gitreview/lenses"
	"gitreview/notes"
)

// Chair is one model's turn in a seat.
type Chair struct {
	Role   string
	Model  *Model
	Effort string

	board *Board
	first *Model // who was dealt the seat
	turn  int    // 0 for that model, then each reserve in order

	mu     sync.Mutex
	id     int // 0 until it is asked something
	began  time.Time
	report SeatReport
}

// SeatReport is how one chair fared.
type SeatReport struct {
	Model   string               `json:"model"`
	Role    string               `json:"role"`
	Outcome string               `json:"outcome"` // answered or failed
	Seconds float64              `json:"seconds"`
	Usage   *backends.Usage      `json:"usage"` // of all its calls, failed ones too
	Purpose string               `json:"purpose,omitempty"`
	Effort  string               `json:"effort,omitempty"`
	Served  string               `json:"served,omitempty"`
	Failure backends.FailureKind `json:"failure,omitempty"`
	Error   string               `json:"error,omitempty"` // a provider's words: it may name a path on this machine
	Calls   int                  `json:"calls,omitempty"`
}

// Use returns what the notes may keep of a report.
func (s SeatReport) Use() notes.SeatUse {
	return notes.SeatUse{Model: s.Model, Role: s.Role, Outcome: s.Outcome, Failure: string(s.Failure), Seconds: s.Seconds, Usage: s.Usage}
}

// sit enters the chair in the board's reports when it is first asked something.
func (c *Chair) sit(purpose string) {
	b, m := c.board, c.Model
	b.mu.Lock()
	defer b.mu.Unlock()
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.id == 0 {
		b.chairs = append(b.chairs, c)
		c.id, c.began = len(b.chairs), time.Now()
		c.report = SeatReport{Model: m.Name, Role: c.Role, Outcome: string(Failed), Purpose: purpose, Effort: c.Effort}
	}
}

func (c *Chair) count(call calllog.Call) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.report.Calls++
	c.report.Usage = c.report.Usage.Add(call.Usage)
	c.report.Served = cmp.Or(call.Served, c.report.Served)
}

// leave settles the chair's report with the outcome of its work.
func (c *Chair) leave(err error) {
	outcome, kind, text := Answered, failureKind(err), ""
	if err != nil {
		outcome, text = Failed, c.board.mask(err.Error())
	}
	if kind != "" && kind != calllog.Stopped {
		c.board.mu.Lock()
		c.board.failed[c.Model] = true
		c.board.mu.Unlock()
	}
	c.mu.Lock()
	asked := c.id != 0
	c.report.Outcome, c.report.Failure, c.report.Error = string(outcome), kind, text
	c.report.Seconds = calllog.Seconds(time.Since(c.began))
	c.mu.Unlock()
	if errors.Is(err, context.Canceled) {
		text = "cancelled"
	}
	if asked {
		c.emit(outcome, text)
	}
}

func failureKind(err error) backends.FailureKind {
	if f, ok := errors.AsType[*backends.Failure](err); ok {
		return f.Kind
	}
	if err != nil {
		return calllog.Stopped
	}
	return ""
}

// Reports returns a report for each chair that made or was refused a call. Their order does not depend on who was
// quickest: it is by stage, role and seat, with each reserve after the model that it replaced.
func (b *Board) Reports() []SeatReport {
	type row struct {
		SeatReport
		chair *Chair
	}
	var rows []row
	var stages []string
	b.mu.Lock()
	for _, c := range b.chairs {
		c.mu.Lock()
		rows, stages = append(rows, row{c.report, c}), append(stages, c.report.Purpose)
		c.mu.Unlock()
	}
	b.mu.Unlock()
	slices.SortStableFunc(rows, func(x, y row) int {
		return cmp.Or(
			compareIn(stages, x.Purpose, y.Purpose),
			compareIn(lenses.BuiltIn(), x.Role, y.Role), cmp.Compare(x.Role, y.Role),
			compareIn(b.named, x.chair.first, y.chair.first), cmp.Compare(x.chair.first.Name, y.chair.first.Name),
			cmp.Compare(x.chair.turn, y.chair.turn))
	})
	reports := make([]SeatReport, len(rows))
	for i, r := range rows {
		reports[i] = r.SeatReport
	}
	return reports
}

// compareIn orders two values by their place in a list. Those that are not in it come last.
func compareIn[T comparable](list []T, x, y T) int {
	return cmp.Compare(uint(slices.Index(list, x)), uint(slices.Index(list, y)))
}
