package review

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"gitreview/backends"
	"gitreview/gate"
	"gitreview/internal/checks"
	"gitreview/internal/render"
	"gitreview/internal/subject"
	"gitreview/lenses"
)

// brief is all that a seat is told besides the diff. It does not change once made, so seats can use it side by side.
type brief struct {
	frame    lenses.Review // what every part shares
	changed  []gate.Path
	shown    map[gate.Path]bool // in any of the seat's parts
	findings []gate.Finding
	tree     string
	rules    map[gate.Path][]lenses.Material
}

// How much a prompt spends on what is not the diff.
const (
	maxNames    = 100
	maxOpen     = 40
	maxSettled  = 15
	maxMessages = 16 << 10
)

func (r *run) newBrief(j *job) (b *brief, err error) {
	b = &brief{shown: map[gate.Path]bool{}, tree: r.Tree, rules: map[gate.Path][]lenses.Material{}, frame: lenses.Review{
		Role: j.Role, Text: r.lenses.Text(j.Role), Language: r.User.Language,
		Instructions: checks.Mask("", r.req.Prompt),
	}}
	var skipped []string
	for _, f := range r.files() {
		if reason := r.Judge.Skip(f); reason != "" {
			skipped = append(skipped, lenses.Name(f.Path)+" ("+reason+")")
		} else {
			b.changed = append(b.changed, f.Path)
		}
	}
	for _, f := range r.branch.Change.Files {
		if _, own := r.Question.Change.File(f.Path); !own && !slices.Contains(r.LeftOut, f.Path) {
			b.changed = append(b.changed, f.Path)
		}
	}
	b.frame.Skipped = render.Some(skipped, maxNames)
	b.findings = gate.Select(r.before.Findings, func(f gate.Finding) bool { return !f.Automatic() && !r.withholds(f.File) })
	for _, it := range j.items {
		for _, p := range it.paths {
			b.shown[p] = true
		}
		if j.Role == lenses.Rules && err == nil {
			b.rules[it.step.Path], err = r.rulesAbove(it.step.Path)
		}
	}
	if j.Role == lenses.Intent {
		b.frame.Material, err = r.intent()
	}
	return b, err
}

// rulesAbove returns the rules files over a path, from the base, so that a change cannot rewrite the rules that judge it.
func (r *run) rulesAbove(p gate.Path) (rules []lenses.Material, err error) {
	from, err := r.LensFrom()
	if err != nil {
		return nil, err
	}
	files, err := r.Above(from.ID, p, "AGENTS.md", "CLAUDE.md")
	for _, file := range files {
		if _, ok := r.ruleTexts[file]; !ok {
			text, err := r.Text(from, file)
			if err != nil {
				return nil, err
			}
			r.ruleTexts[file] = checks.Mask(file, strings.ReplaceAll(text, "\r\n", "\n"))
		}
		repeated := slices.ContainsFunc(rules, func(m lenses.Material) bool { return m.Text == r.ruleTexts[file] })
		if !repeated && !r.withholds(gate.Path(file)) {
			rules = append(rules, lenses.Material{Name: "Rules in " + lenses.Name(gate.Path(file)), Text: r.ruleTexts[file]})
		}
	}
	return rules, err
}

// intent returns the task's text: what the user gave, else the messages of the branch's commits.
func (r *run) intent() ([]lenses.Material, error) {
	if r.req.Intent != "" {
		return []lenses.Material{{Name: "The task", Text: checks.Mask("", r.req.Intent)}}, nil
	}
	commits, err := r.Commits()
	var text strings.Builder
	for i, c := range slices.Backward(commits) {
		message := strings.TrimSpace(c.Message)
		if _, automatic := subject.CheckpointOf(c); automatic || text.Len()+len(message) > maxMessages/2 {
			message = c.Subject()
		}
		if text.Len() > maxMessages {
			fmt.Fprintf(&text, "(and %s)", render.Count(i+1, "later commit"))
			break
		}
		text.WriteString(message + "\n\n")
	}
	if text.Len() == 0 {
		return nil, err
	}
	return []lenses.Material{{Name: "The task, as the branch's commit messages give it", Text: checks.Mask("", text.String())}}, err
}

// review returns what a call that shows these items holds, but for the diff, and the open findings that it asks about.
func (b *brief) review(items []*item) (r lenses.Review, open []gate.Finding) {
	r = b.frame
	here := map[gate.Path]bool{}
	for _, it := range items {
		r.Later = r.Later || it.later
		here[it.step.Path], here[it.step.OldPath()] = true, true
		for _, rules := range b.rules[it.step.Path] {
			if !slices.Contains(r.Material, rules) {
				r.Material = append(slices.Clip(r.Material), rules)
			}
		}
	}
	r.Others = b.others(here, path.Dir(string(items[0].step.Path)))
	for _, f := range b.findings {
		// A finding goes with its file. If no part shows that, any edit may be the fix, such as a new test.
		mine := here[f.AppliesTo()] || here[f.File]
		asked := f.State == gate.Open || f.FixedIn(b.tree) // so that "open" can still beat another seat's "fixed"
		switch {
		case asked && (mine || !b.shown[f.AppliesTo()] && f.Confidence >= gate.Confident) && (len(open) < maxOpen || mine && f.Severe):
			open, r.Open = append(open, f), append(r.Open, told(f, f.Body))
		case !asked && mine && len(r.Settled) < maxSettled:
			reason := f.Note
			if f.Dismissal != nil {
				reason = f.Dismissal.Reason
			}
			r.Settled = append(r.Settled, told(f, reason))
		}
	}
	return r, open
}

// others names the changed files that a call does not show, its neighbours first.
func (b *brief) others(here map[gate.Path]bool, dir string) string {
	var near, far []string
	for _, p := range b.changed {
		if here[p] {
			continue
		}
		if path.Dir(string(p)) == dir {
			near = append(near, lenses.Name(p))
		} else {
			far = append(far, lenses.Name(p))
		}
	}
	return render.Some(append(near, far...), maxNames)
}

func told(f gate.Finding, text string) lenses.Finding {
	line := func(s string, most int) string {
		return render.Clip(render.Line(strings.Join(strings.Fields(s), " ")), most)
	}
	return lenses.Finding{ID: f.ID, State: f.State, Where: render.Line(f.Where()), Priority: f.Priority, Title: line(f.Title, maxTitle), Text: line(text, 400)}
}

func refs(findings []gate.Finding) (list []backends.FindingRef) {
	for _, f := range findings {
		list = append(list, backends.FindingRef{ID: f.ID, Title: f.Title, File: lenses.Name(cmp.Or(f.File, f.AppliesTo()))})
	}
	return list
}
