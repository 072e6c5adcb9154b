package review

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"gitreview/gate"
	"gitreview/internal/board"
	"gitreview/internal/fault"
	"gitreview/internal/render"
	"gitreview/internal/subject"
	"gitreview/lenses"
)

// Handout is one call of a review, given to an agent that is itself the reviewer. What it answers is checked like
// any seat's answer, against the content that it was shown, and recorded as self-reported.
// It is not safe for concurrent use.
type Handout struct {
	Role         string   `json:"role"`
	Files        []string `json:"files"`         // the receipt must list them all
	Open         []string `json:"open_findings"` // the ids that it is asked about
	PartsLeft    int      `json:"parts_left"`    // for this role, after this one
	Counts       bool     `json:"counts_in_gate"`
	Instructions string   `json:"instructions"`
	Prompt       string   `json:"prompt"`

	sitting  *sitting
	part     part
	asked    []gate.Finding
	reported []lenses.Claimed
}

// handoutTokens keeps a part under what agents accept from one tool call.
const handoutTokens = 10000

// SelfNotCounted says why a self-review leaves the gate where it was.
const SelfNotCounted = "the policy does not count self-reported reviews or fixes (allow_self_review under [gate]), only the findings that they raise"

// Begin hands out the next part that a role has not seen; with no role, that of the first role that has one.
// Where nothing is left to see, or nothing may be shown, it returns the report instead. It calls no model.
func Begin(w *subject.Workspace, scope subject.Scope, role, agent string) (*Handout, *Report, error) {
	if w.User.LocalOnly {
		return nil, nil, fault.Usage.Errorf("local_only is set, and there is no telling where an agent's model runs; have the board review instead")
	}
	s, err := w.Select(scope)
	if err != nil {
		return nil, nil, err
	}
	r := newRun(s, Request{Scope: scope, ChunkTokens: min(s.Settings.Review.ChunkTokens, handoutTokens)})
	if err := r.prepare(); err != nil {
		return nil, nil, err
	}
	if role != "" {
		r.roles = distinct(append(r.roles, role))
	}
	if err := cmp.Or(r.lenses.Check(r.roles...), r.assess()); err != nil {
		return nil, nil, err
	}
	if r.holdsCredential() {
		report, err := r.checksOnly()
		return nil, report, err
	}
	if err := r.start(); err != nil {
		return nil, nil, err
	}
	jobs, err := r.unseenBySelf(&board.Model{Name: gate.SelfReported + ":" + r.prose(even(agent), 40)})
	if err != nil {
		return nil, nil, err
	}
	if i := slices.IndexFunc(jobs, func(j *job) bool { return role == "" || j.Role == role }); i >= 0 {
		h, err := r.handOut(jobs[i])
		return h, nil, err
	}
	report, err := r.concludeSelf(jobs)
	return nil, report, err
}

// unseenBySelf returns a job for each role that has something left to see. Here a self-review counts, whatever
// the policy says, so that an agent is never shown the same step twice.
func (r *run) unseenBySelf(agent *board.Model) (jobs []*job, err error) {
	wishes, roles, _, err := r.wishes()
	if err != nil {
		return nil, err
	}
	judge := r.Judge
	r.Judge = judge.CountingSelf(true)
	defer func() { r.Judge = judge }()
	items := map[gate.Step]*item{}
	for _, role := range roles {
		j, enough := &job{Seat: board.Seat{Role: role, Model: agent}}, func(c gate.Cover) bool { return c.HasRole(role) }
		for _, w := range wishes {
			if slices.Contains(w.roles, role) && r.wants(w, enough) {
				j.items = append(j.items, r.item(items, w, enough))
			}
		}
		if len(j.items) > 0 {
			jobs = append(jobs, j)
		}
	}
	return jobs, r.Judge.Err()
}

func (r *run) handOut(j *job) (h *Handout, err error) {
	if j.brief, err = r.newBrief(j); err != nil {
		return nil, err
	}
	h = &Handout{Role: j.Role, Open: []string{}, Counts: r.Judge.Policy.AllowSelfReview, sitting: r.newSitting(j, nil)}
	parts := h.sitting.remaining(j.Model, r.req.ChunkTokens*board.BytesPerToken)
	h.part, h.PartsLeft, h.Files = parts[0], len(parts)-1, parts[0].files()
	prompt, open, err := j.prompt(h.part, false)
	h.Instructions, h.Prompt, h.asked = prompt.System, prompt.Text, open
	for _, f := range open {
		h.Open = append(h.Open, f.ID)
	}
	return h, cmp.Or(err, r.Judge.Err())
}

// Placed is where a reported finding's quote was found.
type Placed struct {
	File      gate.Path `json:"file"`
	LineStart int       `json:"line_start"`
	LineEnd   int       `json:"line_end"`
	Grounded  bool      `json:"grounded"` // if not, it cannot block
	Reported  int       `json:"reported"` // findings so far
}

// Report checks a finding and holds it for Submit. One with the same file and title replaces the earlier.
func (h *Handout) Report(c lenses.Claimed) (*Placed, error) {
	if _, err := h.check(lenses.Answer{Receipt: h.Files, Findings: []lenses.Claimed{c}}); err != nil {
		return nil, err
	}
	g, err := h.sitting.run.ground(c, h.part.items())
	if err != nil {
		return nil, err
	}
	h.reported = append(slices.DeleteFunc(h.reported, func(earlier lenses.Claimed) bool { return earlier.File == c.File && earlier.Title == c.Title }), c)
	return &Placed{g.file.Path, g.start, g.until, g.found, len(h.reported)}, nil
}

// check puts an answer through the parser that every seat's goes through.
func (h *Handout) check(a lenses.Answer) (lenses.Answer, error) {
	text, err := json.Marshal(a)
	if err == nil {
		a, err = lenses.ParseAnswer(string(text), h.Files)
	}
	if err != nil {
		return a, fault.Usage.Errorf("%w; mend that and call this again", err)
	}
	return a, nil
}

// Submit records an answer, with the findings reported before it. After a usage error the handout can still be answered.
func (h *Handout) Submit(given lenses.Answer) (_ *Report, err error) {
	s, r := h.sitting, h.sitting.run
	given.Findings = append(append([]lenses.Claimed{}, h.reported...), given.Findings...)
	a := answer{items: h.part.items(), asked: h.asked, self: true}
	if a.Answer, err = h.check(given); err != nil {
		return nil, err
	}
	a.seat = gate.Seat{Role: s.Role, Lens: r.lenses.Hash(s.Role), Model: s.Model.Name, ModelID: gate.SelfReported}
	s.earn(&a, h.part)
	if err := r.catchUp(); err != nil {
		return nil, err
	}
	if err := r.land([]answer{a}); err != nil {
		return nil, err
	}
	r.jobs, r.report.Answers, r.report.Errors = []*job{s.job}, nil, nil
	left, err := r.unseenBySelf(s.Model)
	if err != nil {
		return nil, err
	}
	now, err := r.Select(r.req.Scope)
	if err != nil || now.Manifest() != r.manifest {
		r.report.Errors = append(r.report.Errors, "the change has moved since it was handed out, and this answer holds only for what was shown")
	}
	return r.concludeSelf(left)
}

// catchUp takes in what others have recorded while a handout was out, so that its findings merge with theirs.
func (r *run) catchUp() (err error) {
	r.Notes.Reload()
	r.Judge.Refresh()
	r.before, err = r.Judge.Decide(r.Question)
	r.ledger = newLedger(r.before.Findings)
	return err
}

// concludeSelf is conclude for a review that may have roles left, or not count.
func (r *run) concludeSelf(left []*job) (*Report, error) {
	var roles []string
	for _, j := range left {
		roles = append(roles, j.Role)
	}
	next := "begin another review, for what is left"
	if len(roles) > 0 {
		r.report.Errors = append(r.report.Errors, fmt.Sprintf("%s yet to see all of it: %s", render.Count(len(roles), "role"), strings.Join(roles, ", ")))
	}
	r.Judge.Refresh()
	if v, err := r.Judge.Decide(r.Question); err == nil && !r.Judge.Policy.AllowSelfReview && len(v.In(gate.Missing)) > 0 {
		if r.report.Errors = append(r.report.Errors, SelfNotCounted); len(roles) == 0 {
			next = "have the board review it: " + r.Command()
		}
	}
	report, err := r.conclude()
	if err == nil && report.Status == Incomplete {
		report.Next = next
	}
	return report, err
}
