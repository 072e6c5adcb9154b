package progress

import (
	"fmt"
	"slices"
	"unicode/utf8"

	"gitreview/internal/board"
	"gitreview/internal/render"
)

const (
	stateWidth = len(board.Repairing)
	timeWidth  = len("10m05s")
	leastWidth = 6 // of the role and model columns
)

func (d *Display) draw(above string) {
	width, height := size(d.w)
	d.drawn = repaint(d.w, d.drawn, above, table(d.rows, width, height, coloured()))
}

// table lays rows out within a screen. Its last column and line stay free, for the cursor.
func table(rows []*row, width, height int, colour bool) (lines []string) {
	width, height = width-1, max(height-1, 2)
	var roleWidth, modelWidth int
	for _, r := range rows {
		roleWidth = max(roleWidth, utf8.RuneCountInString(render.Line(r.label())))
		modelWidth = max(modelWidth, utf8.RuneCountInString(render.Line(r.Model)))
	}
	room := width - len("x ") - stateWidth - timeWidth - 3*len("  ")
	roleWidth = min(roleWidth, max(room-modelWidth, room/2, leastWidth))
	modelWidth = min(modelWidth, room-roleWidth)

	shown := visible(rows, height)
	for _, r := range shown {
		line := cell(r.label(), roleWidth)
		if modelWidth > 0 && modelWidth >= min(leastWidth, len(r.Model)) {
			line += cell(r.Model, modelWidth)
		}
		line += cell(string(r.Kind), stateWidth) + fmt.Sprintf("%*s", timeWidth, clock(r.elapsed()))
		if hint := r.estimate(); hint != "" && utf8.RuneCountInString(line)+len(hint)+4 <= width {
			line += "  " + hint
		}
		mark, code := r.mark()
		lines = append(lines, paint(mark, code, colour)+" "+render.Clip(line, max(width-2, 1)))
	}
	if hidden := len(rows) - len(shown); hidden > 0 {
		answered := len(slices.DeleteFunc(slices.Clone(rows), func(r *row) bool { return r.Kind != board.Answered }))
		lines = append(lines, render.Clip(fmt.Sprintf("  and %d more; %d of %d answered", hidden, answered, len(rows)), max(width, 1)))
	}
	return lines
}

// visible keeps the rows that matter most when they do not all fit: those at work, then the failed, the waiting and the rest.
func visible(rows []*row, height int) []*row {
	if len(rows) <= height {
		return rows
	}
	rank := func(r *row) int {
		return slices.Index([]board.EventKind{board.Failed, board.Waiting, board.Answered}, r.Kind)
	}
	best := slices.SortedStableFunc(slices.Values(rows), func(a, b *row) int { return rank(a) - rank(b) })[:height-1]
	return slices.DeleteFunc(slices.Clone(rows), func(r *row) bool { return !slices.Contains(best, r) })
}

func cell(text string, width int) string {
	return fmt.Sprintf("%-*s  ", width, render.Clip(render.Line(text), max(width, 1)))
}

func (r *row) mark() (mark string, colour int) {
	switch r.Kind {
	case board.Answered:
		return "✓", green
	case board.Failed, stopped:
		return "✗", red
	case board.Retrying, board.Repairing:
		return "!", yellow
	case board.Waiting:
		return "·", faint
	}
	spinner := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
	return string(spinner[int(r.elapsed()/frameEvery)%len(spinner)]), cyan
}
