package gate

import "slices"

// forgive marks the missing files as small follow-ups if all of them are, and returns their changed lines.
// Files that earlier follow-ups changed count too, so that follow-ups never add up past the limit.
func (j *Judge) forgive(q Question, files []FileVerdict) (lines int) {
	reviewed := map[Path]State{}
	for _, v := range files {
		if v.State != Missing {
			continue
		}
		f, _ := q.Change.File(v.Path)
		from, n := j.drift(f)
		if lines += n; from == Absent || lines > j.Policy.TrivialLines || len(j.check(Step{Path: f.Path, Old: from, New: f.New})) > 0 {
			return 0
		}
		reviewed[f.Path] = from
	}
	for _, f := range j.branch().Change.Files {
		need := j.Policy.Need(f.Path)
		if _, staged := q.Change.File(f.Path); !staged && !need.MetBy(j.cover(f, need.MetBy)) {
			_, n := j.drift(f)
			lines += n
		}
	}
	if lines > j.Policy.TrivialLines {
		return 0
	}
	for i, v := range files {
		if v.State == Missing {
			files[i].State = FollowUp
			j.passed[v.Path] = append(j.passed[v.Path], reviewed[v.Path])
		}
	}
	return lines
}

// drift returns the nearest content of a text file that was reviewed on this branch, and how many lines differ
// from it; Absent if there is none.
func (j *Judge) drift(f Step) (from State, lines int) {
	b, need := j.branch(), j.Policy.Need(f.Path)
	if !f.New.Regular() || !j.plain(f.New) {
		return Absent, 0
	}
	var starts []node
	if whole, ok := b.Change.File(f.Path); ok {
		starts = append(starts, j.Unit(b.Change, whole).start())
	}
	if !b.Shipped { // with no base to start from, any recent commit will do
		starts = append(append(starts, f.start()), j.recent(f)...)
	}
	for _, start := range starts {
		for n, cover := range j.reach(walk{Step: between(start, f.end()), short: true}) {
			committed := slices.ContainsFunc(j.history(f.Path), func(h Step) bool { return h.end() == n })
			ours := committed || slices.Contains(j.linkedOn[n], b.Name)
			if !ours || n.path != f.Path || n.state.Mode() != f.New.Mode() || !need.MetBy(cover) || !j.shown(n) {
				continue
			}
			if d := j.distance(n.state, f.New); from == Absent || d < lines || d == lines && n.state < from {
				from, lines = n.state, d
			}
		}
	}
	return from, lines
}
