// Package merge decides, without a model, whether two findings are the same issue.
//
// One measure, likeness, compares two findings. Groups are joined while their members are alike on
// average, and never when two of them are plainly different issues. The package is pure.
package merge

import (
	"cmp"
	"slices"
)

// Item is a finding, as far as merging needs it.
type Item struct {
	Source      string // the seat or product that raised it
	File        string
	Start, End  int // 0 when not known
	Title, Body string
	Fix         string
	Blocker     bool
}

const (
	// threshold is the least mean likeness between the members of two groups that are joined.
	threshold = 0.21
	// neighbours bounds how many known findings Match groups, so that its cost is linear in the rest.
	neighbours = 100
)

// Group partitions the indexes of items into issues. Groups and their members are in ascending order.
func Group(items []Item) [][]int {
	all := make([]int, len(items))
	for i := range all {
		all[i] = i
	}
	return newBatch(items).cluster(all)
}

// Match returns the index of the known finding that item repeats, or -1. Several known findings may
// be wordings of one issue, so it groups them as Group does, and asks which group item would join.
func Match(known []Item, item Item) int {
	var near []Item
	var index []int
	for i, k := range known {
		if !elsewhere(&k, &item) {
			near, index = append(near, k), append(index, i)
		}
	}
	if len(near) == 0 {
		return -1
	}
	b := newBatch(append(near, item))
	groups := b.cluster(b.nearest(len(near)))
	b.focus(len(near))
	repeated, best := -1, threshold
	for _, group := range groups {
		if score, member := b.fit(group); score > best {
			repeated, best = index[member], score
		}
	}
	return repeated
}

// fit returns the mean likeness of the focused finding to a group, and the member most like it.
// A finding repeats its twin whatever else the twin was grouped with.
func (b *batch) fit(group []int) (score float64, closest int) {
	sum, top := 0.0, 0.0
	for _, j := range group {
		likeness := b.likeness(j)
		if likeness > top {
			top, closest = likeness, j
		}
		sum += likeness
	}
	if top >= identical {
		return top, closest
	}
	return sum / float64(len(group)), closest
}

// nearest returns, in ascending order, the findings before i that are most like it.
func (b *batch) nearest(i int) []int {
	b.focus(i)
	order, likeness := make([]int, i), make([]float64, i)
	for j := range order {
		order[j], likeness[j] = j, b.likeness(j)
	}
	slices.SortStableFunc(order, func(x, y int) int { return cmp.Compare(likeness[y], likeness[x]) })
	order = order[:min(i, neighbours)]
	slices.Sort(order)
	return order
}
