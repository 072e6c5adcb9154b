package gate

import "slices"

// Waiver is a person's word that one step may go unreviewed. It is for those two contents alone.
type Waiver struct {
	Step
	Reason string `json:"reason"`
	By     string `json:"by"`
	Time   string `json:"time"` // for people; it decides nothing
	Task   string `json:"task"`
	Base   string `json:"base"` // the commit that the waived change starts from
}

// waivers returns those that make up for all that a file's cover lacks; none if they do not.
func (j *Judge) waivers(q Question, f Step, need Need) []Waiver {
	if !q.Waive || !j.Policy.AllowWaiver {
		return nil
	}
	way, _ := j.waivedWay(f.start(), f.end(), need, map[node]bool{})
	if len(way) == 0 {
		if whole, ok := j.onBranch(q, f); ok && whole.From == "" {
			way, _ = j.waivedWay(whole.start(), f.end(), need, map[node]bool{})
		}
	}
	return way
}

// waivedWay walks back from a content to the start, over stretches that were each waived or seen.
func (j *Judge) waivedWay(start, end node, need Need, visited map[node]bool) ([]Waiver, bool) {
	if start == end || visited[end] || len(visited) == maxVisits {
		return nil, start == end
	}
	visited[end] = true
	seen := func(from node) bool {
		return j.here(from.state) && j.here(end.state) && need.MetBy(j.cover(between(from, end), need.MetBy))
	}
	if seen(start) {
		return nil, true
	}
	for _, w := range j.waiversTo(end) {
		if way, ok := j.waivedWay(start, w.start(), need, visited); ok {
			return append(way, w), true
		}
	}
	for _, h := range j.history(end.path) {
		if len(j.waiversTo(h.end())) > 0 && !visited[h.end()] && seen(h.end()) {
			if way, ok := j.waivedWay(start, h.end(), need, visited); ok {
				return way, true
			}
		}
	}
	return nil, false
}

func (j *Judge) waiversTo(n node) []Waiver {
	waivers, err := j.records.Waivers(n.path, n.state)
	j.keepDoubt(err)
	return slices.DeleteFunc(waivers, func(w Waiver) bool { return w.end() != n })
}
