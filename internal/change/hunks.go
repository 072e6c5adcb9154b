package change

import "iter"

// Hunk is a run of edits with the unchanged lines around and between them.
type Hunk struct {
	Edit  // the whole extent
	Edits []Edit
}

// Hunks groups the edits, with so many lines of context.
func (d Diff) Hunks(context int) (hunks []Hunk) {
	for _, e := range d.Edits {
		if n := len(hunks); n == 0 || e.Old-context > hunks[n-1].OldEnd {
			before := min(context, e.Old)
			hunks = append(hunks, Hunk{Edit: Edit{Old: e.Old - before, New: e.New - before}})
		}
		h, after := &hunks[len(hunks)-1], min(context, len(d.Old)-e.OldEnd)
		h.OldEnd, h.NewEnd, h.Edits = e.OldEnd+after, e.NewEnd+after, append(h.Edits, e)
	}
	return hunks
}

// Row is one line of a hunk.
type Row struct {
	Sign  byte // ' ', '-' or '+'
	Index int  // into the old lines for '-', otherwise into the new
	Text  string
}

// Rows yields a hunk's lines as a unified diff orders them.
func (d Diff) Rows(h Hunk) iter.Seq[Row] {
	return func(yield func(Row) bool) {
		run := func(sign byte, lines []string, from, to int) bool {
			for i := from; i < to; i++ {
				if !yield(Row{sign, i, lines[i]}) {
					return false
				}
			}
			return true
		}
		at := h.New
		for _, e := range h.Edits {
			if !run(' ', d.New, at, e.New) || !run('-', d.Old, e.Old, e.OldEnd) || !run('+', d.New, e.New, e.NewEnd) {
				return
			}
			at = e.NewEnd
		}
		run(' ', d.New, at, h.NewEnd)
	}
}

// Near says whether an edit lies within margin lines of the new lines [start, end).
func (e Edit) Near(start, end, margin int) bool {
	return e.New-margin <= end && start <= e.NewEnd+margin
}

// Reverse returns the edit that undoes e.
func (e Edit) Reverse() Edit { return Edit{e.New, e.NewEnd, e.Old, e.OldEnd} }
