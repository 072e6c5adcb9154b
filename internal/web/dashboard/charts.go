package dashboard

import (
	"fmt"
	"math"
	"strconv"

	"gitreview/internal/render"
	"gitreview/notes"
)

// box is a rectangle of a chart, in percent of the chart's size, so that the SVG stretches and its text does not.
type box struct {
	X, Y, W, H float64
	Class      string
}

// Middle is where a label goes.
func (b box) Middle() float64 { return round(b.X + b.W/2) }

// column is one stack of a chart over time.
type column struct {
	box
	Parts []box
	Label string // under it; most have none
	Title string
}

// columns is a chart over time.
type columns struct {
	Columns []column
	Top     int // the value at the top of the scale; it is even
}

// Half is the value at the middle of the scale.
func (c columns) Half() int { return c.Top / 2 }

// stack is the values of one column, from the bottom up.
type stack struct {
	label, title string
	values       []int
}

// stacked lays out stacks over at least so many places. The classes colour each stack's values.
func stacked(stacks []stack, places int, classes ...string) (c columns) {
	const mostLabels = 7
	c.Top = 2
	for _, s := range stacks {
		total := 0
		for _, v := range s.values {
			total += v
		}
		c.Top = max(c.Top, total+total%2)
	}
	step, every := 100/float64(max(places, len(stacks))), (len(stacks)+mostLabels-1)/mostLabels
	for i, s := range stacks {
		col := column{box: box{X: round(step * (float64(i) + 0.18)), W: round(step * 0.64)}, Title: s.title}
		if (len(stacks)-1-i)%every == 0 {
			col.Label = s.label
		}
		y := 100.0
		for j, v := range s.values {
			if height := round(100 * float64(v) / float64(c.Top)); v > 0 {
				y -= height
				col.Parts = append(col.Parts, box{col.X, round(y), col.W, height, classes[j]})
			}
		}
		c.Columns = append(c.Columns, col)
	}
	return c
}

func round(percent float64) float64 { return math.Round(percent*100) / 100 }

// blockersChart shows how many were open after each iteration. One with none is a stub.
func blockersChart(iterations []notes.Iteration) columns {
	const stub = 3
	var stacks []stack
	for _, it := range iterations {
		stacks = append(stacks, stack{strconv.Itoa(it.N), fmt.Sprintf("Iteration %d: %s", it.N, render.Count(it.Blockers, "blocker")), []int{it.Blockers}})
	}
	chart := stacked(stacks, 6, "bad")
	for i, c := range chart.Columns {
		if len(c.Parts) == 0 {
			chart.Columns[i].Parts = []box{{c.X, 100 - stub, c.W, stub, tone(iterations[i].Status)}}
		}
	}
	return chart
}

// spark is the same for the last few iterations, in little.
func spark(iterations []notes.Iteration) (bars []box) {
	const places, stub = 10, 20
	iterations = iterations[max(0, len(iterations)-places):]
	top := 2
	for _, it := range iterations {
		top = max(top, it.Blockers)
	}
	for i, it := range iterations {
		height := round(stub + (100-stub)*float64(it.Blockers)/float64(top))
		bars = append(bars, box{float64(i) * 100 / places, 100 - height, 70 / places, height, tone(it.Status)})
	}
	return bars
}
