package merge

import (
	"math"
	"slices"
)

// batch holds findings as vectors of weighted terms, and compares one of them with the others.
type batch struct {
	findings []finding
	focused  *finding
	weights  []float64 // the focused finding's, by term
}

type finding struct {
	Item
	terms           []term // of length 1, as a vector
	ofTitle, ofBody *claim // read when first needed
}

type term struct {
	id     int
	weight float64
}

func newBatch(items []Item) *batch {
	b := &batch{findings: make([]finding, len(items))}
	ids := map[string]int{}
	for i, item := range items {
		var terms []term
		for text, weight := range termsOf(item.Title + "\n" + item.Body) {
			id, ok := ids[text]
			if !ok {
				id = len(ids)
				ids[text] = id
			}
			terms = append(terms, term{id, weight})
		}
		b.findings[i] = finding{Item: item, terms: folded(terms)}
	}
	b.weights = make([]float64, len(ids))
	b.discountTopics()
	for _, f := range b.findings {
		length := 0.0
		for _, t := range f.terms {
			length += t.weight * t.weight
		}
		for k := range f.terms {
			f.terms[k].weight /= math.Sqrt(length)
		}
	}
	return b
}

// folded joins the uses of each term. A term's weight grows with the square root of their number.
func folded(terms []term) []term {
	slices.SortStableFunc(terms, func(a, b term) int { return a.id - b.id })
	out := terms[:0]
	for _, t := range terms {
		if last := len(out) - 1; last >= 0 && out[last].id == t.id {
			out[last].weight = math.Hypot(out[last].weight, t.weight)
		} else {
			out = append(out, t)
		}
	}
	return out
}

// discountTopics weighs each term by the sources that use it over the findings that do. A source
// states an issue once, so a term that it repeats across findings names the change's topic, while
// one that many sources use once each names an issue. (Inverse document frequency would punish
// exactly that agreement.) Findings with lines are left alone: their place tells them apart.
func (b *batch) discountTopics() {
	type use struct {
		source string
		term   int
	}
	seen := map[use]bool{}
	sources, findings := make([]float64, len(b.weights)), make([]float64, len(b.weights))
	unplaced := slices.DeleteFunc(slices.Clone(b.findings), func(f finding) bool { return f.Start > 0 })
	for _, f := range unplaced {
		for _, t := range f.terms {
			findings[t.id]++
			if u := (use{f.Source, t.id}); f.Source == "" || !seen[u] {
				seen[u] = true
				sources[t.id]++
			}
		}
	}
	for _, f := range unplaced {
		for k, t := range f.terms {
			f.terms[k].weight *= sources[t.id] / findings[t.id]
		}
	}
}

// focus makes finding i the one that cosine and likeness compare with.
func (b *batch) focus(i int) {
	if b.focused != nil {
		for _, t := range b.focused.terms {
			b.weights[t.id] = 0
		}
	}
	b.focused = &b.findings[i]
	for _, t := range b.focused.terms {
		b.weights[t.id] = t.weight
	}
}

func (b *batch) cosine(j int) (sum float64) {
	for _, t := range b.findings[j].terms {
		sum += t.weight * b.weights[t.id]
	}
	return sum
}

// claim returns what the finding's title asserts, or its body if it has no title.
func (f *finding) claim() *claim {
	if f.Title == "" {
		return f.bodyClaim()
	}
	if f.ofTitle == nil {
		f.ofTitle = newClaim(f.Title, f.Body)
	}
	return f.ofTitle
}

func (f *finding) bodyClaim() *claim {
	if f.ofBody == nil {
		f.ofBody = newClaim(f.Body, "")
	}
	return f.ofBody
}
