package document

import (
	"slices"
	"strings"
	"unicode"
)

// fit says how like an anchor's surroundings a span's are, from 0 to 1.
func (d *Document) fit(a Anchor, s Span) (fit float64) {
	if d.Section(s.Start) == a.Section {
		fit = sectionFit
	}
	before, after := d.around(s)
	keptBefore, totalBefore := likeness(neighbours(a.Before, true), neighbours(before, true))
	keptAfter, totalAfter := likeness(neighbours(a.After, false), neighbours(after, false))
	if totalBefore+totalAfter == 0 {
		return fit
	}
	return fit + (1-sectionFit)*(keptBefore+keptAfter)/(totalBefore+totalAfter)
}

// neighbour is a word near a passage.
type neighbour struct {
	word  string
	apart bool // it is in another paragraph, row or line of code
}

// neighbours returns the words on one side of a passage, nearest first.
func neighbours(side string, before bool) (near []neighbour) {
	outward := func(parts []string) []string {
		if before {
			slices.Reverse(parts)
		}
		return parts
	}
	for i, line := range outward(strings.Split(side, "\n")) {
		for _, word := range outward(strings.FieldsFunc(line, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })) {
			near = append(near, neighbour{word, i > 0})
		}
	}
	return near
}

// likeness weighs the neighbours that a passage has kept. Those that are near, in its own block and still in their place count most.
func likeness(was, is []neighbour) (kept, total float64) {
	for i, n := range was {
		weight := 1 / float64(i+2)
		if n.apart {
			weight /= 8
		}
		total += weight
		if i < len(is) && is[i] == n {
			kept += weight
		} else if slices.Contains(is, n) {
			kept += 0.6 * weight
		}
	}
	return kept, total
}
