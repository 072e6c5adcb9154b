package merge

// Likeness is a cosine, from 0 to 1, or one of these verdicts.
const (
	different = -1e30 // never in one group: no mean recovers from it
	agreed    = 0.8   // the least likeness of titles that make the same claim at the same place
	identical = 2.0   // the same title at the same place
)

// slack is how many lines apart two sources may put one issue.
const slack = 3

// How much of each title the other finding must bear out. A blocker that is merged wrongly is lost.
const (
	adviceSupport  = 0.3
	blockerSupport = 0.6
)

// likeness compares the focused finding with finding j.
func (b *batch) likeness(j int) float64 {
	x, y := b.focused, &b.findings[j]
	if elsewhere(&x.Item, &y.Item) {
		return different
	}
	cosine := b.cosine(j)
	located := x.Start > 0 && y.Start > 0 && x.File == y.File
	overlapping := located && gap(&x.Item, &y.Item) == 0
	blocker := x.Blocker || y.Blocker
	if !blocker && (x.Title == "" || y.Title == "") || !located && cosine < threshold/2 {
		return cosine
	}
	p, q := x.claim(), y.claim()
	if p.title == q.title {
		switch {
		case blocker && p.isVague() && cosine < agreed && x.Body != "" && y.Body != "":
			p, q = x.bodyClaim(), y.bodyClaim() // "Bug" and "Bug" say nothing; the bodies must.
		case overlapping:
			return identical + cosine
		case located:
			return identical
		default:
			return max(cosine, agreed)
		}
	}
	if p.contradicts(q) {
		return different
	}
	needed := adviceSupport
	if blocker {
		needed = blockerSupport
	}
	supported := (p.support(q)+q.support(p))/2 >= needed
	switch {
	case overlapping && p.sharesDefect(q), overlapping && overlap(p.words, q.words) && sameRemedy(x.Fix, y.Fix), located && supported:
		return agreed + (1-agreed)*cosine
	case supported:
		return cosine
	}
	return 0
}

// elsewhere reports whether two findings are known to be about different places.
// A source that names two places, however close, means two.
func elsewhere(a, b *Item) bool {
	if a.File != b.File {
		return a.File != "" && b.File != ""
	}
	if a.Start <= 0 || b.Start <= 0 {
		return false
	}
	lines := gap(a, b)
	return lines > slack || lines > 0 && a.Source == b.Source
}

// gap returns the distance between two ranges of lines: 0 if they overlap, 1 if they touch.
func gap(a, b *Item) int {
	return max(0, a.Start-max(b.Start, b.End), b.Start-max(a.Start, a.End))
}
