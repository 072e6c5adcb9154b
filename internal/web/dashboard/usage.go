package dashboard

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"gitreview/backends"
	"gitreview/internal/calllog"
	"gitreview/internal/render"
	"gitreview/internal/stat"
	"gitreview/internal/subject"
	"gitreview/internal/view"
)

// usage is git review stat, drawn.
type usage struct {
	Days   int
	By     string // model, role or seat
	Total  stat.Row
	Rows   []namedRow
	Daily  columns
	Charts []barChart
}

type namedRow struct {
	Name string
	stat.Row
}

// barChart is a table with a bar in each row.
type barChart struct {
	Title  string
	Legend []series
	Bars   []bar
}

type series struct{ Name, Class string }

type bar struct {
	Name, Value string
	Parts       []box
}

func usagePage(w *subject.Workspace, q query) (any, error) {
	u := &usage{Days: min(cmp.Or(q.Number("days"), 30), 366), By: q.Get("by")}
	year, month, day := time.Now().Date()
	since := time.Date(year, month, day+1-u.Days, 0, 0, 0, 0, time.Local)
	report, err := stat.Read(w.Dir, since)
	if err != nil {
		return nil, err
	}
	rows, ok := map[string][]stat.Row{"role": report.Roles, "seat": report.Seats}[u.By]
	if !ok {
		u.By, rows = "model", report.Models
	}
	for _, row := range rows {
		u.Rows = append(u.Rows, namedRow{strings.Trim(row.Model+" · "+row.Role, " ·"), row})
	}
	u.Total, u.Daily = report.Total, daily(report.Calls, since, u.Days)
	u.draw()
	return u, nil
}

func daily(calls []calllog.Call, since time.Time, days int) columns {
	byDay := map[string][]calllog.Call{}
	for _, c := range calls {
		day := c.Time.Local().Format(time.DateOnly)
		byDay[day] = append(byDay[day], c)
	}
	stacks := make([]stack, days)
	for i := range stacks {
		day := since.AddDate(0, 0, i)
		total, label := calllog.Sum(byDay[day.Format(time.DateOnly)]).Total, day.Format("Jan 2")
		title := fmt.Sprintf("%s: %s, %d failed", label, render.Count(total.Calls, "call"), total.Failures)
		stacks[i] = stack{label, title, []int{total.Calls - total.Failures, total.Failures}}
	}
	return stacked(stacks, days, "info", "bad")
}

// measure returns a row's figure as text, and the lengths of its bar's parts.
type measure func(stat.Row, backends.Usage) (string, []float64)

func (u *usage) draw() {
	u.chart("Time for a call", []series{{"", "info"}}, func(r stat.Row, _ backends.Usage) (string, []float64) {
		if r.Calls == 0 {
			return "-", nil
		}
		mean := r.Seconds / float64(r.Calls)
		return view.Took(mean), []float64{mean}
	})
	u.chart("Cost", []series{{"", "info"}}, func(_ stat.Row, use backends.Usage) (string, []float64) {
		return view.Cost(use.Cost), []float64{amount(use.Cost)}
	})
	u.chart("Tokens", []series{{"input", "info"}, {"cached", "plain"}, {"output", "good"}}, func(_ stat.Row, use backends.Usage) (string, []float64) {
		total := (&backends.Usage{Input: use.Input}).Add(&backends.Usage{Input: use.Output}).Input
		return view.TokenCount(total), []float64{amount(use.Input) - amount(use.Cached), amount(use.Cached), amount(use.Output)}
	})
	u.chart("Failed calls", []series{{"failed", "bad"}, {"others", "plain"}}, func(r stat.Row, _ backends.Usage) (string, []float64) {
		return fmt.Sprintf("%d of %d", r.Failures, r.Calls), []float64{float64(r.Failures), float64(r.Calls - r.Failures)}
	})
	u.chart("Usefulness", []series{{"useful", "good"}, {"not useful", "bad"}, {"not marked", "plain"}}, func(r stat.Row, _ backends.Usage) (string, []float64) {
		f := r.Findings
		return fmt.Sprintf("%d of %d", f.Useful, f.Raised), []float64{float64(f.Useful), float64(f.NotUseful), float64(f.Raised - f.Useful - f.NotUseful)}
	})
	u.chart("Findings fixed", []series{{"fixed", "good"}, {"dismissed or refuted", "plain"}, {"open", "warn"}}, func(r stat.Row, _ backends.Usage) (string, []float64) {
		f := r.Findings
		aside := f.Dismissed + f.Refuted
		return fmt.Sprintf("%d of %d", f.Fixed, f.Raised), []float64{float64(f.Fixed), float64(aside), float64(f.Raised - f.Fixed - aside)}
	})
}

func amount[T int64 | float64](reported *T) float64 {
	if reported == nil {
		return 0
	}
	return float64(*reported)
}

// chart adds one whose longest bar fills the width.
func (u *usage) chart(title string, legend []series, of measure) {
	c, longest := barChart{Title: title}, 0.0
	for _, row := range u.Rows {
		value, lengths := of(row.Row, *cmp.Or(row.Usage, &backends.Usage{}))
		b, x := bar{Name: row.Name, Value: value}, 0.0
		for i, length := range lengths {
			if length > 0 {
				b.Parts, x = append(b.Parts, box{X: x, W: length, Class: legend[i].Class}), x+length
			}
		}
		c.Bars, longest = append(c.Bars, b), max(longest, x)
	}
	for _, b := range c.Bars {
		for i, part := range b.Parts {
			b.Parts[i].X, b.Parts[i].W = round(100*part.X/longest), round(100*part.W/longest)
		}
	}
	c.Legend = slices.DeleteFunc(legend, func(s series) bool { return s.Name == "" })
	u.Charts = append(u.Charts, c)
}
