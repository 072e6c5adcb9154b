// Package merge decides, without a model, whether two findings are the same issue.
package merge

import "strings"

// Item is a finding, as far as merging needs it.
type Item struct {
	Source      string // the seat or product that raised it
	File        string
	Start, End  int // 0 when not known
	Title, Body string
	Blocker     bool
}

// Group partitions the indexes of items into issues.
func Group(items []Item) [][]int {
	var groups [][]int
	home := make([]int, len(items))
	for i, item := range items {
		if k := Match(items[:i], item); k >= 0 {
			home[i] = home[k]
		} else {
			home[i], groups = len(groups), append(groups, nil)
		}
		groups[home[i]] = append(groups[home[i]], i)
	}
	return groups
}

// Match returns the index of the known finding that item repeats, or -1.
func Match(known []Item, item Item) int {
	for i, k := range known {
		if k.File == item.File && k.Start == item.Start && strings.EqualFold(k.Title, item.Title) {
			return i
		}
	}
	return -1
}
