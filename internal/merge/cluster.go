package merge

import "slices"

// cluster partitions findings, given in ascending order, by average linkage: of all groups, the two
// with the highest mean likeness are joined first, for as long as that is above the threshold.
func (b *batch) cluster(findings []int) [][]int {
	var groups [][]int
	for _, island := range b.islands(findings) {
		groups = append(groups, b.newTable(island).join()...)
	}
	for _, group := range groups {
		slices.Sort(group)
	}
	slices.SortFunc(groups, func(x, y []int) int { return x[0] - y[0] })
	return groups
}

// islands splits findings into sets that no group can span, which keeps the tables small.
func (b *batch) islands(findings []int) [][]int {
	var islands [][]int
	for rest := slices.Clone(findings); len(rest) > 0; {
		island := []int{rest[0]}
		rest = rest[1:]
		for k := 0; k < len(island); k++ {
			b.focus(island[k])
			rest = slices.DeleteFunc(rest, func(j int) bool {
				linked := b.likeness(j) > threshold
				if linked {
					island = append(island, j)
				}
				return linked
			})
		}
		slices.Sort(island)
		islands = append(islands, island)
	}
	return islands
}

// table holds groups, and the mean likeness of each two. A group that was absorbed or is finished is nil.
type table struct {
	groups [][]int
	means  []float32 // the lower triangle
}

func (b *batch) newTable(findings []int) *table {
	t := &table{means: make([]float32, 0, len(findings)*(len(findings)-1)/2)}
	for k, i := range findings {
		t.groups = append(t.groups, []int{i})
		b.focus(i)
		for _, j := range findings[:k] {
			t.means = append(t.means, float32(b.likeness(j)))
		}
	}
	return t
}

func (t *table) mean(x, y int) *float32 {
	x, y = max(x, y), min(x, y)
	return &t.means[x*(x-1)/2+y]
}

// join follows chains of nearest neighbours and joins each pair that is mutual. That gives the
// groups that always joining the best pair would, in quadratic time.
func (t *table) join() (finished [][]int) {
	for first := range t.groups {
		for chain := []int{first}; t.groups[first] != nil; {
			if len(chain) == 0 {
				chain = append(chain, first)
			}
			last, previous := chain[len(chain)-1], chain[max(len(chain)-2, 0)]
			switch next := t.nearest(last, previous); next {
			case last:
				finished, t.groups[last] = append(finished, t.groups[last]), nil
				chain = chain[:len(chain)-1]
			case previous:
				t.absorb(min(last, previous), max(last, previous))
				chain = chain[:len(chain)-2]
			default:
				chain = append(chain, next)
			}
		}
	}
	return finished
}

// nearest returns the group most like x, or x itself if none is alike enough. A tie goes to previous, so that a chain ends.
func (t *table) nearest(x, previous int) int {
	best, score := x, float32(threshold)
	if previous != x {
		best, score = previous, *t.mean(x, previous)
	}
	for y, group := range t.groups {
		if group != nil && y != x && *t.mean(x, y) > score {
			best, score = y, *t.mean(x, y)
		}
	}
	return best
}

// absorb moves group y into group x.
func (t *table) absorb(x, y int) {
	nx, ny := float64(len(t.groups[x])), float64(len(t.groups[y]))
	for z, group := range t.groups {
		if group != nil && z != x && z != y {
			*t.mean(x, z) = float32((nx*float64(*t.mean(x, z)) + ny*float64(*t.mean(y, z))) / (nx + ny))
		}
	}
	t.groups[x], t.groups[y] = append(t.groups[x], t.groups[y]...), nil
}
