package document

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Anchor describes a passage well enough to find it in another version. It never changes, so a file that is
// half written, or edited and then put back, does it no harm.
type Anchor struct {
	Quote   string  `json:"quote"`
	Before  string  `json:"before,omitempty"`
	After   string  `json:"after,omitempty"`
	Section string  `json:"section,omitempty"`
	Version string  `json:"version,omitempty"` // that Offset refers to
	Offset  int     `json:"offset,omitempty"`
	Copies  int     `json:"copies,omitempty"` // how often the quote occurred
	Nth     int     `json:"nth,omitempty"`    // which of those it was
	Rival   float64 `json:"rival,omitempty"`  // the best fit of any other passage like it
}

// Place is where an anchor lies now. Its zero value means that the passage is gone.
type Place struct {
	Span
	Fit float64 // how like the anchor's its surroundings are, from 0 to 1
}

// Found says whether the passage is still there.
func (p Place) Found() bool { return p.End > p.Start }

const (
	contextBytes = 64
	distinctive  = 16   // a quote of this many bytes is taken for itself wherever it turns up
	sectionFit   = 0.2  // what lying under the same heading counts for
	closeFit     = 0.65 // surroundings this alike vouch for an edited quote, however short
	mostCopies   = 5000 // that are weighed; those nearest the old place
)

// Anchor describes a span, less the white space at its ends. It returns false if nothing else is in it.
func (d *Document) Anchor(s Span) (Anchor, bool) {
	if s = d.trim(s); s.Start >= s.End {
		return Anchor{}, false
	}
	before, after := d.around(s)
	a := Anchor{Quote: d.Text[s.Start:s.End], Before: before, After: after, Section: d.Section(s.Start), Version: d.Version, Offset: s.Start}
	copies := d.copies(a.Quote)
	a.Copies, a.Nth = len(copies), slices.Index(copies, s)
	for _, other := range append(d.weigh(a, copies), d.edited(a)...) {
		if other.End <= s.Start || other.Start >= s.End {
			a.Rival = max(a.Rival, other.Fit)
		}
	}
	return a, true
}

// Quote anchors a bare quote at its copy nearest to a source line. If there is none, the anchor holds the quote alone.
func (d *Document) Quote(quote string, line int) Anchor {
	distance := func(s Span) int { first, _ := d.Lines(s); return abs(first - line) }
	for _, form := range []string{quote, strings.Join(strings.Fields(quote), " "), strings.TrimSpace(Parse(quote).Text)} {
		if copies := d.copies(form); len(copies) > 0 {
			if a, ok := d.Anchor(slices.MinFunc(copies, func(x, y Span) int { return distance(x) - distance(y) })); ok {
				return a
			}
		}
	}
	return Anchor{Quote: quote}
}

// Locate finds an anchor's passage, though it has moved or been slightly edited. It would rather lose a passage than take another for it.
func (d *Document) Locate(a Anchor) Place {
	if a.Version == d.Version && a.Offset >= 0 && a.Offset < len(d.Text) && strings.HasPrefix(d.Text[a.Offset:], a.Quote) {
		return Place{Span{a.Offset, a.Offset + len(a.Quote)}, 1}
	}
	if known, ok := d.located.Load(a); ok {
		return known.(Place)
	}
	best := d.intact(a)
	if best.Fit < 0.9 {
		for _, p := range d.edited(a) {
			vouched := p.Fit >= closeFit || len(a.Quote) >= 2*distinctive && p.Fit >= sectionFit || len(a.Quote) >= 4*distinctive
			if vouched && a.outdoesRival(p) && (!best.Found() || p.Fit > best.Fit+0.1) {
				best = p
			}
		}
	}
	d.located.Store(a, best)
	return best
}

// outdoesRival says whether a place fits clearly better than the passages that were like the anchor's from the start.
func (a Anchor) outdoesRival(p Place) bool { return a.Rival == 0 || p.Fit > (a.Rival+1)/2 }

// intact chooses among the exact copies of a quote.
func (d *Document) intact(a Anchor) Place {
	copies := d.copies(a.Quote)
	if len(copies) == 0 {
		return Place{}
	}
	best := slices.MaxFunc(d.weigh(a, copies), func(x, y Place) int {
		return cmp.Or(cmp.Compare(x.Fit, y.Fit), abs(y.Start-a.Offset)-abs(x.Start-a.Offset))
	})
	switch {
	case a.Copies > 1 && a.outdoesRival(best):
	case a.Copies > 1 && len(copies) == a.Copies && best.Fit <= a.Rival && a.Nth >= 0 && a.Nth < a.Copies:
		return Place{copies[a.Nth], d.fit(a, copies[a.Nth])} // only their order tells them apart
	case len(copies) < a.Copies: // this may be the copy that went
		return Place{}
	case len(a.Quote) < distinctive && best.Fit < sectionFit && a.Copies > 0:
		return Place{}
	}
	return best
}

func (d *Document) copies(quote string) (found []Span) {
	for at := 0; quote != ""; at++ {
		i := strings.Index(d.Text[at:], quote)
		if i < 0 {
			break
		}
		at += i
		found = append(found, Span{at, at + len(quote)})
	}
	return found
}

func (d *Document) weigh(a Anchor, spans []Span) (places []Place) {
	near, _ := slices.BinarySearchFunc(spans, a.Offset, func(s Span, offset int) int { return s.Start - offset })
	from := max(0, min(near-mostCopies/2, len(spans)-mostCopies))
	for _, s := range spans[from:min(from+mostCopies, len(spans))] {
		places = append(places, Place{s, d.fit(a, s)})
	}
	return places
}

func (d *Document) around(s Span) (before, after string) {
	return d.Text[d.boundary(s.Start-contextBytes):s.Start], d.Text[s.End:d.boundary(s.End+contextBytes)]
}

// boundary returns the nearest offset in Text, at or after the given one, that splits no character.
func (d *Document) boundary(offset int) int {
	for offset = min(max(offset, 0), len(d.Text)); offset < len(d.Text) && !utf8.RuneStart(d.Text[offset]); {
		offset++
	}
	return offset
}

func (d *Document) trim(s Span) Span {
	if s.Start >= s.End {
		return Span{}
	}
	rest := strings.TrimLeftFunc(d.Text[s.Start:s.End], unicode.IsSpace)
	start := s.End - len(rest)
	return Span{start, start + len(strings.TrimRightFunc(rest, unicode.IsSpace))}
}

func abs(n int) int { return max(n, -n) }
