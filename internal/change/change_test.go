package change

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func randomText(r *rand.Rand) string {
	var b strings.Builder
	for range r.IntN(30) {
		fmt.Fprintf(&b, "%d\n", r.IntN(6))
	}
	return b.String() + []string{"", "", "tail"}[r.IntN(3)]
}

// The hunks, applied to the old text, give the new one; and a line that no edit touches is followed to itself.
func TestHunksRebuildTheNewText(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		before, after := randomText(r), randomText(r)
		d := Compare(before, after)
		var rebuilt, old []string
		at := 0
		for _, h := range d.Hunks(r.IntN(4)) {
			rebuilt, old, at = append(rebuilt, d.Old[at:h.Old]...), nil, h.OldEnd
			for row := range d.Rows(h) {
				if row.Sign != '-' {
					rebuilt = append(rebuilt, row.Text)
				}
				if row.Sign != '+' {
					old = append(old, row.Text)
				}
			}
			if !slices.Equal(old, d.Old[h.Old:h.OldEnd]) {
				t.Fatalf("%q to %q: hunk %+v shows %q as its old lines", before, after, h, old)
			}
		}
		if got := strings.Join(append(rebuilt, d.Old[at:]...), ""); got != after {
			t.Fatalf("%q to %q gave %q", before, after, got)
		}
		for i, line := range d.Old {
			edited := slices.ContainsFunc(d.Edits, func(e Edit) bool { return e.Old <= i && i < e.OldEnd })
			if start, end := d.Follow(i, i+1); !edited && (end != start+1 || d.New[start] != line) {
				t.Fatalf("%q to %q: line %d was followed to [%d, %d)", before, after, i, start, end)
			}
		}
	}
}

func TestInsertionKeepsItsPlaceWhateverElseChanged(t *testing.T) {
	alone := Compare("a\n}\nb\n", "a\n}\nx\n}\nb\n").Edits
	among := Compare("a\n}\nb\nc\n", "a\n}\nx\n}\nb\nC\n").Edits
	if want := (Edit{2, 2, 2, 4}); alone[0] != want || among[0] != want {
		t.Errorf("got %+v and %+v, want %+v first in both", alone, among, want)
	}
}

func TestManyDistinctLines(t *testing.T) {
	var text strings.Builder
	for i := range 70000 {
		fmt.Fprintln(&text, i)
	}
	if d := Compare("a\n"+text.String()+"b\n", "A\n"+text.String()+"B\n"); d.Size() != 4 {
		t.Errorf("%d lines differ, want 4", d.Size())
	}
}
