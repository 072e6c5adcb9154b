package review

import (
	"slices"

	"gitreview/gate"
)

// question is a blocker whose file has been edited since a seat was last asked about it.
type question struct {
	finding gate.Finding
	file    gate.Step
	edit    gate.Step
}

func (r *run) questions() (list []question) {
	for _, f := range r.before.Blockers() {
		file, inScope := r.Question.Change.File(f.AppliesTo())
		if f.Automatic() || !inScope || r.Judge.Skip(file) != "" || r.withholds(file.Path) {
			continue
		}
		if edit, ok := r.Judge.Unasked(f, r.sighting); ok && !r.withholds(edit.OldPath()) {
			list = append(list, question{f, file, edit})
		}
	}
	return list
}

// put makes sure that some seat hears a question. If none is to be shown its file, as after going back to content
// that is covered already, one is shown the edit: the role that raised the blocker, if that sits.
func (r *run) put(q question) {
	shows := func(j *job) bool {
		return slices.ContainsFunc(j.items, func(it *item) bool { return slices.Contains(it.paths, q.file.Path) })
	}
	if slices.ContainsFunc(r.jobs, shows) {
		return
	}
	j := r.jobs[max(0, slices.IndexFunc(r.jobs, func(j *job) bool { return j.Role == q.finding.Sources[0].Role }))]
	j.items = append(j.items, r.newItem(q.edit, wish{unit: gate.Step{New: q.file.New}, files: []gate.Step{q.file}}))
}
