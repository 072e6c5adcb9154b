package review

import (
	"slices"
	"time"

	"gitreview/gate"
	"gitreview/internal/render"
	"gitreview/internal/subject"
	"gitreview/notes"
)

// checksOnly ends a run in which no model is asked.
func (r *run) checksOnly() (*Report, error) {
	r.jobs, r.report.ChecksOnly = nil, true
	r.describe(r.before)
	if automatic := gate.Select(r.before.Findings, gate.Finding.Automatic); len(automatic) > 0 && !r.req.DryRun {
		err := r.Notes.Write("review: built-in checks", func(b *notes.Batch) error { return r.keepStanding(b, gate.Verdict{Findings: automatic}) })
		if err != nil {
			r.notice(err.Error())
		}
	}
	return r.report, r.Judge.Err()
}

// conclude decides from the notes as they now are, and records the iteration.
func (r *run) conclude() (*Report, error) {
	v := r.before
	err := r.Notes.Write("review: iteration", func(b *notes.Batch) (err error) {
		r.Judge.Refresh()
		if v, err = r.Judge.Decide(r.Question); err != nil {
			return err
		}
		if err := r.keepStanding(b, v); err != nil {
			return err
		}
		if !r.repeats() {
			if err := r.Spans(b, r.branch.Name); err != nil {
				return err
			}
		}
		r.describe(v)
		r.record(b)
		return r.Judge.Err()
	})
	return r.report, err
}

// repeats says whether the run is the task's last one over again, with nothing asked. That one left the spans.
func (r *run) repeats() bool {
	p := r.previous
	return len(r.jobs) == 0 && r.before.Passed && p.Status == Pass && p.Scope == r.Kind && p.Branch == r.branch.Name && p.Base == r.From && p.Tree == r.Tree && p.Diff == r.report.Diff
}

func (r *run) record(b *notes.Batch) {
	report := r.report
	it := notes.Iteration{
		Task: report.Task, Diff: report.Diff, Scope: r.Kind, Branch: r.branch.Name, Base: r.From, Tree: r.Tree, Files: len(r.Files),
		Time: time.Now().UTC().Format(notes.TimeFormat), Status: report.Status, Rating: report.Rating, Roles: report.Roles, Models: report.Models,
		Prompt: r.recordedPrompt(), Intent: r.intentHash(), Blockers: len(report.Blockers()), Open: []string{}, New: []string{}, Fixed: report.Fixed,
		Runs: []string{}, Seats: []notes.SeatUse{},
	}
	for _, f := range report.Findings {
		if f.State == gate.Open {
			it.Open = append(it.Open, f.ID)
		}
		if f.New {
			it.New = append(it.New, f.ID)
		}
	}
	for _, s := range report.Seats {
		it.Runs, it.Seats = []string{r.board.Run()}, append(it.Seats, s.Use())
	}
	if len(report.Errors) > 0 {
		if len(it.Seats) > 0 {
			b.Attempt(it, r.manifest)
		}
		return
	}
	if n := b.Iteration(it, r.manifest); !report.Trial {
		report.Iteration = n
	}
	if report.Covered && len(report.Roles) > 0 {
		b.Stamp(notes.Stamp{Diff: report.Diff, Roles: report.Roles, Models: report.Models}, r.manifest)
	}
}

// describe fills in the report from a verdict.
func (r *run) describe(v gate.Verdict) {
	report := r.report
	r.describeFiles(v)
	r.describeFindings(v)
	report.Seats = append(report.Seats[:0], r.board.Reports()...)
	report.Spending = r.board.Spending()
	report.Covered = len(v.In(gate.Missing)) == 0 && r.Kind != subject.Patch && !report.Trial
	report.GatePassed = v.Passed && report.Covered
	if missing := v.In(gate.Missing); len(missing) > 0 && len(report.Errors) == 0 && !r.partial && !report.ChecksOnly && !r.req.DryRun {
		report.Errors = []string{"the seats that answered do not meet the policy for " + string(missing[0].Path) + ", which needs " +
			render.Count(missing[0].Need.MinRoles, "role") + " and " + render.Count(missing[0].Need.MinModels, "model")}
	}
	switch {
	case len(report.Blockers()) > 0:
		report.Status = Blocked
	case len(report.Errors) > 0:
		report.Status = Incomplete
	case report.ChecksOnly:
		report.Status = ChecksOnly
	default:
		report.Status = Pass
	}
	if len(report.Errors) == 0 && !report.ChecksOnly && !r.req.DryRun {
		report.Rating = new(gate.Rate(report.Findings).Score)
	}
	report.Next = r.next()
}

func (r *run) describeFiles(v gate.Verdict) {
	sent, wanted := map[gate.Path]string{}, map[shownTo]int{}
	for _, j := range r.jobs {
		for _, it := range j.items {
			key := shownTo{it.step, j.Role}
			wanted[key]++
			for _, p := range it.paths {
				if r.credited[key] < wanted[key] && !j.filled {
					sent[p] = gate.Missing
				} else if sent[p] == "" {
					sent[p] = Reviewed
				}
			}
		}
	}
	r.report.Files = []File{}
	seen := r.Judge.Seen(r.Question, v)
	for i, f := range r.files() {
		file := File{Path: f.Path, State: sent[f.Path], Reason: r.Judge.Skip(f)}
		switch {
		case file.Reason != "":
			file.State = gate.Skipped
		case file.State != "":
		case v.Files[i].State == gate.Missing && (!r.partial || len(seen.Files[i].Cover.Seats) == 0):
			file.State = gate.Missing
		case len(seen.Files[i].Cover.Seats) == 0 && r.Judge.Unchanged(r.Question, f):
			file.State, file.Reason = Reused, "nothing of your own"
		case len(seen.Files[i].Cover.Seats) == 0:
			file.State, file.Reason = gate.Skipped, "needs no role"
		default:
			file.State = Reused
		}
		r.report.Files = append(r.report.Files, file)
	}
	cover := seen.Cover()
	r.report.Roles, r.report.Models = cover.Roles(), append([]string{}, cover.By...)
}

// describeFindings keeps the branch's blockers, and whatever else is about the files of the scope or is news.
func (r *run) describeFindings(v gate.Verdict) {
	report := r.report
	report.Findings, report.Fixed = []gate.Finding{}, []string{}
	for _, f := range v.Findings {
		_, inScope := r.Question.Change.File(f.AppliesTo())
		_, raised := r.ledger.raised[f.ID]
		_, applied := r.ledger.before[f.ID]
		f.New = raised && !applied || f.Automatic() && !slices.Contains(r.previous.Open, f.ID) && f.State == gate.Open
		if f.FixedIn(r.Tree) {
			report.Fixed = append(report.Fixed, f.ID)
		} else if !f.Blocking && !raised && (!inScope || f.Stale) {
			continue
		}
		report.Findings = append(report.Findings, f)
	}
	// A built-in check's finding goes when its cause does.
	for _, id := range r.previous.Open {
		if r.previous.Branch != r.branch.Name || slices.ContainsFunc(v.Findings, func(f gate.Finding) bool { return f.ID == id }) {
			continue
		}
		if d, err := r.Notes.Dossier(id); err == nil && len(d.Raises) > 0 {
			f := gate.Summarize(d)
			if _, inScope := r.Question.Change.File(f.File); inScope && f.Automatic() {
				f.State, f.Blocking, f.Note = gate.Fixed, false, "the check no longer finds it"
				report.Findings, report.Fixed = append(report.Findings, f), append(report.Fixed, id)
			}
		}
	}
}

// next returns the one thing to do now.
func (r *run) next() string {
	report := r.report
	again := "run " + r.Again() + " again"
	switch {
	case r.Kind == subject.Staged:
		again = "stage the fix and " + again
	case r.Kind == subject.Rev:
		again = "stage the fix and run git review --staged" + r.TaskFlag()
	case r.Kind == subject.Branch && !r.Dirty && r.Pull == "":
		again = "commit the fix (git review checkpoint" + r.TaskFlag() + " reviews and commits what is staged) and " + again
	}
	switch blockers := report.Blockers(); {
	case slices.ContainsFunc(blockers, func(f gate.Finding) bool { return f.Credential }):
		return "remove the credential and " + again + "; if it is not one: git review dismiss " + blockers[0].ID + ` --reason "..."`
	case len(blockers) > 0:
		return "fix the blockers, " + again + "; if one is wrong: git review dismiss " + blockers[0].ID + ` --reason "..."`
	case report.Status == Incomplete && r.again():
		return "mend what failed and run the same command again"
	case report.Status == Incomplete:
		return "mend what failed and run the same command again; only what is missing will be asked"
	case report.Trial:
		return "to make the lens count, commit it under .review/lenses on the base branch"
	case r.Kind == subject.Patch:
		return "a patch earns no coverage; once it is applied and staged, run git review --staged"
	case !report.GatePassed && report.ChecksOnly:
		return "for a review by models, run " + r.Again()
	case !report.GatePassed && r.uncounted != "":
		return r.uncounted + ", and run " + r.Again() + " again"
	case !report.GatePassed:
		return "the gate needs more than these seats; run " + r.Again() + " without --role or -m"
	case r.Kind == subject.Staged && len(r.LeftOut) == 0:
		return "git commit"
	case r.Kind == subject.Staged:
		return "review the other staged files, or commit these with git review checkpoint" + r.TaskFlag() + " -- PATHS"
	case r.Kind == subject.WorkTree || r.Dirty:
		return "stage these files and git commit"
	case r.Pull != "":
		return "git review check --pr " + render.Arg(r.Pull)
	}
	return "git review check" + r.TaskFlag()
}
