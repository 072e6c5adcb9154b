package document

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"
	"time"

	"github.com/sergi/go-diff/diffmatchpatch"
)

const (
	seedBytes  = 8
	mostSeeds  = 48
	mostTries  = 6
	leastAlike = 0.6 // the share of a passage that an edit must leave
)

// edited returns the passages that read nearly, but not exactly, as an anchor's quote does.
func (d *Document) edited(a Anchor) (places []Place) {
	pattern := a.Before + a.Quote + a.After
	slack := contextBytes/2 + len(a.Quote)/2
	for _, start := range d.likely(pattern, slack, a.Offset) {
		from, to := d.boundary(start-slack), d.boundary(start+len(pattern)+slack)
		if !echoes(d.Text[from:to], a.Quote) {
			continue
		}
		s, kept := follow(pattern, d.Text[from:to], Span{len(a.Before), len(a.Before) + len(a.Quote)})
		s = d.trim(Span{from + s.Start, from + s.End})
		if alike := 2 * float64(kept) / float64(len(a.Quote)+s.End-s.Start); alike >= leastAlike && d.Text[s.Start:s.End] != a.Quote {
			places = append(places, Place{s, d.fit(a, s)})
		}
	}
	return places
}

// echoes is a cheap test of whether a text could hold an edited quote: it must have a quarter of a long one's pieces.
func echoes(text, quote string) bool {
	var found, pieces int
	for i := 0; i+seedBytes <= len(quote); i += max(1, len(quote)/mostSeeds) {
		if pieces++; strings.Contains(text, quote[i:i+seedBytes]) {
			found++
		}
	}
	return len(quote) < 4*distinctive || 4*found >= pieces
}

// likely returns the offsets where most pieces of a pattern agree that it starts, at least apart from each other.
func (d *Document) likely(pattern string, apart, near int) (starts []int) {
	var seeds []int
	hits := map[string][]int{}
	for i := 0; i+seedBytes <= len(pattern); i += max(seedBytes/2, len(pattern)/mostSeeds) {
		seeds, hits[pattern[i:i+seedBytes]] = append(seeds, i), nil
	}
	d.scan(hits)
	type vote struct {
		start  int
		weight float64
	}
	var votes []vote
	seen := map[int]int{} // where a start is in votes
	for _, i := range seeds {
		if offsets := hits[pattern[i:i+seedBytes]]; len(offsets) <= mostCopies { // a commoner piece says nothing of where
			for _, offset := range offsets {
				at, ok := seen[offset-i]
				if !ok {
					at, seen[offset-i], votes = len(votes), len(votes), append(votes, vote{start: offset - i})
				}
				votes[at].weight += 1 / float64(len(offsets))
			}
		}
	}
	for len(starts) < mostTries && len(votes) > 0 {
		best := slices.MinFunc(votes, func(x, y vote) int {
			return cmp.Or(cmp.Compare(y.weight, x.weight), abs(x.start-near)-abs(y.start-near), x.start-y.start)
		})
		starts = append(starts, best.start)
		votes = slices.DeleteFunc(votes, func(v vote) bool { return abs(v.start-best.start) < apart/2 })
	}
	return starts
}

// scan fills in where each seed occurs, in one pass over the text. It stops counting one past mostCopies.
func (d *Document) scan(hits map[string][]int) {
	hash := func(s string) uint16 { return uint16(binary.LittleEndian.Uint64([]byte(s)) * 0x9e3779b97f4a7c15 >> 48) }
	var wanted [1 << 16]uint8 // how many unfinished seeds have a hash; it spares most offsets a look into the map
	for seed := range hits {
		wanted[hash(seed)]++
	}
	for i := 0; i+seedBytes <= len(d.Text); i++ {
		if piece := d.Text[i : i+seedBytes]; wanted[hash(piece)] > 0 {
			if offsets, ok := hits[piece]; ok && len(offsets) <= mostCopies {
				if hits[piece] = append(offsets, i); len(offsets) == mostCopies {
					wanted[hash(piece)]--
				}
			}
		}
	}
}

// follow returns what became of a span of one text in another, and how many of its bytes are unchanged.
func follow(was, is string, s Span) (now Span, kept int) {
	differ := diffmatchpatch.New()
	differ.DiffTimeout = 250 * time.Millisecond
	var i, j int     // in was and in is
	var changed Span // the old text that the last deletion took
	take := func(start, end int) {
		if now == (Span{}) {
			now.Start = start
		}
		now.End = end
	}
	for _, piece := range differ.DiffCleanupSemantic(differ.DiffMain(was, is, false)) {
		n := len(piece.Text)
		switch piece.Type {
		case diffmatchpatch.DiffEqual:
			if from, to := max(i, s.Start), min(i+n, s.End); from < to {
				take(j+from-i, j+to-i)
				kept += to - from
			}
			i, j, changed = i+n, j+n, Span{}
		case diffmatchpatch.DiffDelete:
			i, changed = i+n, Span{i, i + n}
		case diffmatchpatch.DiffInsert:
			// What replaces the span's first or last words belongs to it, unless that is the margin of the text.
			if changed.End > changed.Start && changed.Start >= s.Start && changed.End <= s.End && n <= 2*(changed.End-changed.Start)+seedBytes {
				take(j, j+n)
			}
			j += n
		}
	}
	return now, kept
}
