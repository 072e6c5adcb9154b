package view

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"gitreview/backends"
	"gitreview/internal/render"
	"gitreview/internal/stat"
)

// Stat shows a period's calls, and then its findings.
func Stat(p *render.Page, r *stat.Report) {
	since := r.Since.Local().Format("2006-01-02 15:04")
	if len(r.Models) == 0 {
		p.Line("No calls and no findings since %s.", since)
		return
	}
	p.Line("%s", p.In(render.Strong, "Calls from this machine since %s", since))
	statTable(p, r, []string{"calls", "failed", "time", "input", "cached", "output", "cost"}, callCells)
	for _, row := range r.Models {
		if remarks := callRemarks(row); len(remarks) > 0 {
			p.Prose(0, render.Faint, "", row.Model+": "+strings.Join(remarks, "; "))
		}
	}
	if r.Total.Usage != nil {
		p.Line("%s", p.In(render.Faint, "Input leaves out cached tokens. A dash is a figure that no call reported."))
	}
	p.Gap()
	if r.Repository == "" {
		p.Line("Run this in a repository to see what became of the findings.")
		return
	}
	p.Line("%s", p.In(render.Strong, "Findings raised in this repository since then"))
	statTable(p, r, []string{"raised", "corroborated", "fixed", "dismissed", "refuted"}, func(row stat.Row) (cells []string) {
		for _, n := range []int{row.Findings.Raised, row.Findings.Corroborated, row.Findings.Fixed, row.Findings.Dismissed, row.Findings.Refuted} {
			cells = append(cells, strconv.Itoa(n))
		}
		return cells
	})
}

// statTable has a row for each model, then for each role, then for all.
func statTable(p *render.Page, r *stat.Report, heading []string, cells func(stat.Row) []string) {
	rows := [][]string{append([]string{""}, heading...)}
	for _, group := range [][]stat.Row{r.Models, r.Roles, {r.Total}} {
		for _, row := range group {
			rows = append(rows, append([]string{cmp.Or(row.Model, row.Role, "all")}, cells(row)...))
		}
		rows = append(rows, make([]string, len(rows[0])))
	}
	p.Table(rows)
}

func callCells(row stat.Row) []string {
	u := *cmp.Or(row.Usage, &backends.Usage{})
	if u.Input != nil && u.Cached != nil {
		u.Input = new(*u.Input - *u.Cached)
	}
	return []string{strconv.Itoa(row.Calls), strconv.Itoa(row.Failures), Took(row.Seconds), TokenCount(u.Input), TokenCount(u.Cached), TokenCount(u.Output), Cost(u.Cost)}
}

// Took writes a number of seconds as a round duration.
func Took(seconds float64) string {
	took := time.Duration(seconds * float64(time.Second)).Round(100 * time.Millisecond)
	if took > 10*time.Second {
		took = took.Round(time.Second)
	}
	return took.String()
}

// Cost writes dollars. It is a dash if none were reported.
func Cost(usd *float64) string {
	if usd == nil {
		return "-"
	}
	return fmt.Sprintf("$%.2f", *usd)
}

func callRemarks(row stat.Row) (remarks []string) {
	if served := slices.DeleteFunc(slices.Clone(row.Served), func(s string) bool { return strings.HasSuffix(row.Model, ":"+s) }); len(served) > 0 {
		remarks = append(remarks, "served by "+render.Some(served, 3))
	}
	var kinds []string
	for _, kind := range slices.Sorted(maps.Keys(row.ByKind)) {
		kinds = append(kinds, fmt.Sprintf("%d %s", row.ByKind[kind], kind))
	}
	if len(kinds) > 0 {
		remarks = append(remarks, "failures: "+strings.Join(kinds, ", "))
	}
	if row.Usage != nil && row.Unknown > 0 {
		remarks = append(remarks, render.Count(row.Unknown, "call")+" reported no usage")
	}
	return remarks
}

// TokenCount abbreviates a number of tokens. It is a dash if none was reported.
func TokenCount(n *int64) string {
	switch {
	case n == nil:
		return "-"
	case *n >= 1e6:
		return fmt.Sprintf("%.1fM", float64(*n)/1e6)
	case *n >= 1e4:
		return fmt.Sprintf("%.0fk", float64(*n)/1e3)
	}
	return strconv.FormatInt(*n, 10)
}
