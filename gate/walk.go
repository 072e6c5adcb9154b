package gate

import "slices"

// Bounds that keep a look-up's cost independent of history. Past them a file is uncovered, never wrongly covered.
const (
	maxVisits  = 512 // contents that one walk goes through
	recentUses = 8   // a file's latest commits that spans start from
)

// PageOfLinks is the least that Links returns when it leaves out older ones. A walk follows each, so they are few.
const PageOfLinks = 16

// walk is a search from a step's old content.
type walk struct {
	Step
	short bool // it leaps over the file's older commits
	toEnd bool // it passes over contents that lead nowhere
}

// reach returns who has seen the way from a step's old content to each content that the walk finds.
// Links lead on by blob id. Between contents that the branch's commits hold, fingerprints do too.
func (j *Judge) reach(w walk) map[node]Cover {
	need := j.Policy.Need(w.Path)
	met := func(c Cover) bool { return len(c.Seats) > 0 && need.MetBy(c) }
	start, steps := w.start(), j.steps(w.Step)
	older := max(0, len(steps)-recentUses)
	w.short = w.short && after(steps, start) < older && met(j.edge(between(start, steps[older].start())))
	if covers, ok := j.reached[w]; ok {
		return covers
	}
	r := routeOf(w, steps)
	covers, queue := map[node]Cover{}, []node{start}
	try := func(here, next node, c Cover) {
		if here != start {
			c = covers[here].Then(c)
		}
		if next != start && c.beyond(covers[next]) {
			if covers[next] = covers[next].or(c); !slices.Contains(queue, next) {
				queue = append(queue, next)
			}
		}
	}
	compare := func(here, next node) {
		if step := between(here, next); next != here {
			// A review leaves a span wherever a twin adds to a step, so one that is enough as it is needs no diff.
			c := j.edge(step)
			if !met(c) {
				c = c.or(j.twin(step))
			}
			try(here, next, c)
		}
	}
	for visits := 0; len(queue) > 0 && visits < maxVisits; visits++ {
		here := queue[0]
		queue = queue[1:]
		for _, next := range r.ahead[here] {
			compare(here, next)
		}
		links := j.links(here)
		for _, l := range links {
			next := l.end()
			if !r.leapt[next] && (!w.toEnd || next == w.end() || r.ahead[next] != nil || len(j.links(next)) > 0) {
				try(here, next, j.edge(between(here, next)))
			}
		}
		if len(links) >= PageOfLinks && here != w.end() {
			try(here, w.end(), j.edge(between(here, w.end())))
		}
		// Where the commits one by one lead no further, several of them may have been reviewed together.
		for ; len(queue) == 0 && len(r.later) > 0; r.later = r.later[1:] {
			if !met(covers[r.later[0]]) {
				compare(start, r.later[0])
			}
		}
	}
	j.reached[w] = covers
	return covers
}

func (j *Judge) links(from node) []Link {
	links, ok := j.linked[from]
	if !ok {
		var err error
		links, err = j.records.Links(from.path, from.state)
		j.keepDoubt(err)
		for _, l := range links {
			j.linkedOn[l.end()] = union(j.linkedOn[l.end()], []string{l.Branch})
		}
		j.linked[from] = links
	}
	return links
}

// route is what a file's commits offer a walk. Their contents are sure to be at hand.
type route struct {
	ahead map[node][]node // for each content, the others worth comparing it with
	later []node          // those committed after the walk's start
	leapt map[node]bool
}

func routeOf(w walk, steps []Step) route {
	r := route{ahead: map[node][]node{w.start(): {w.end()}}, leapt: map[node]bool{}}
	first, older := after(steps, w.start()), max(0, len(steps)-recentUses)
	if w.short {
		r.ahead[w.start()] = append(r.ahead[w.start()], steps[older].start())
	}
	for i, h := range steps {
		if i < older && w.short {
			r.leapt[h.end()] = true
			continue
		}
		if r.ahead[h.start()] = append(r.ahead[h.start()], h.end()); i >= older {
			r.ahead[h.start()] = append(r.ahead[h.start()], w.end())
			r.ahead[h.end()] = append(r.ahead[h.end()], w.end())
		}
		if i >= first {
			r.later = append(r.later, h.end())
		}
		delete(r.leapt, h.start())
		delete(r.leapt, h.end())
	}
	delete(r.leapt, w.end())
	return r
}

// after returns the first of a file's commits that follows a content; 0 if they do not hold it.
func after(steps []Step, n node) int {
	first := slices.IndexFunc(steps, func(h Step) bool { return h.start() == n })
	if first < 0 && len(steps) > 0 && steps[len(steps)-1].end() == n {
		return len(steps)
	}
	return max(0, first)
}
