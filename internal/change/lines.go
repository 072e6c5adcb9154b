// Package change owns line diffs: the edits between two texts, and their hunks.
package change

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// Lines splits text after each newline, so that joining the lines gives back every byte.
func Lines(text string) []string {
	return slices.AppendSeq(make([]string, 0, strings.Count(text, "\n")+1), strings.Lines(text))
}

// Edit replaces the old lines [Old, OldEnd) with the new lines [New, NewEnd). Lines count from 0.
type Edit struct{ Old, OldEnd, New, NewEnd int }

// Diff is two texts and the edits, in order, that turn one into the other.
type Diff struct {
	Old, New []string
	Edits    []Edit
}

// Compare diffs two texts.
func Compare(before, after string) Diff {
	d := Diff{Old: Lines(before), New: Lines(after)}
	head, tail := 0, 0
	for shorter := min(len(d.Old), len(d.New)); head < shorter && d.Old[head] == d.New[head]; {
		head++
	}
	for shorter := min(len(d.Old), len(d.New)); head+tail < shorter && d.Old[len(d.Old)-1-tail] == d.New[len(d.New)-1-tail]; {
		tail++
	}
	i, j := head, head
	keep := func(oldAt, newAt int) {
		if oldAt > i || newAt > j {
			d.add(Edit{i, oldAt, j, newAt})
		}
		i, j = oldAt+1, newAt+1
	}
	common(d.Old[head:len(d.Old)-tail], d.New[head:len(d.New)-tail], func(a, b int) { keep(head+a, head+b) })
	keep(len(d.Old)-tail, len(d.New)-tail)
	for n := range slices.Backward(d.Edits) {
		d.slide(n)
	}
	return d
}

func (d *Diff) add(e Edit) { d.Edits = append(d.Edits, e) }

// slide moves a pure insertion or deletion as far down as it can go. Where one could sit in several places, that
// keeps its place independent of edits elsewhere in the file.
func (d *Diff) slide(n int) {
	e, end := &d.Edits[n], len(d.Old)
	if n+1 < len(d.Edits) {
		end = d.Edits[n+1].Old
	}
	for e.OldEnd < end && (e.Old == e.OldEnd && d.New[e.New] == d.New[e.NewEnd] || e.New == e.NewEnd && d.Old[e.Old] == d.Old[e.OldEnd]) {
		*e = Edit{e.Old + 1, e.OldEnd + 1, e.New + 1, e.NewEnd + 1}
	}
}

// common reports, in order, the pairs of lines that a and b share.
func common(a, b []string, pair func(i, j int)) {
	if len(a) == 0 || len(b) == 0 {
		return
	}
	// The library diffs characters, so each line that both sides have becomes one. Leaving out the others
	// changes no result and makes a rewritten file cheap.
	symbols := make(map[string]rune, len(a))
	for _, line := range a {
		symbols[line] = 0
	}
	const first = 0xE000 // past the surrogates, which do not survive in a string
	next := rune(first)
	for _, line := range b {
		if symbol, ok := symbols[line]; ok && symbol == 0 && next <= utf8.MaxRune {
			symbols[line] = next
			next++
		}
	}
	encode := func(lines []string) (text []rune, at []int) {
		for i, line := range lines {
			if symbol := symbols[line]; symbol != 0 {
				text, at = append(text, symbol), append(at, i)
			}
		}
		return text, at
	}
	textA, atA := encode(a)
	textB, atB := encode(b)
	differ := diffmatchpatch.New()
	differ.DiffTimeout = 2 * time.Second // after which the diff is still right, but longer than it need be
	i, j := 0, 0
	for _, run := range differ.DiffMainRunes(textA, textB, false) {
		for range run.Text {
			if run.Type == diffmatchpatch.DiffEqual {
				pair(atA[i], atB[j])
			}
			if run.Type != diffmatchpatch.DiffInsert {
				i++
			}
			if run.Type != diffmatchpatch.DiffDelete {
				j++
			}
		}
	}
}

// Size counts the lines removed and added.
func (d Diff) Size() (n int) {
	for _, e := range d.Edits {
		n += e.OldEnd - e.Old + e.NewEnd - e.New
	}
	return n
}

// Added returns the numbers, from 1, of the added lines.
func (d Diff) Added() (numbers []int) {
	numbers = slices.Grow(numbers, d.Size())
	for _, e := range d.Edits {
		for i := e.New; i < e.NewEnd; i++ {
			numbers = append(numbers, i+1)
		}
	}
	return numbers
}

// Follow returns where the old lines [start, end) are in the new text. Replaced lines lead to their replacement.
func (d Diff) Follow(start, end int) (newStart, newEnd int) {
	newStart, newEnd = start, end
	for _, e := range d.Edits {
		switch {
		case e.OldEnd <= start:
			newStart = start + e.NewEnd - e.OldEnd
		case e.Old <= start:
			newStart = e.New
		}
		if e.Old < end {
			newEnd = e.NewEnd + max(0, end-e.OldEnd)
		}
	}
	return newStart, max(newStart, newEnd)
}
