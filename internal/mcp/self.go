package mcp

import (
	"crypto/rand"
	"slices"
	"strings"
	"sync"

	"gitreview/internal/fault"
	"gitreview/internal/render"
	"gitreview/internal/review"
	"gitreview/internal/subject"
	"gitreview/lenses"
)

// handout is a review that the client has been given and has not yet answered.
type handout struct {
	ID string `json:"review"`
	*review.Handout
	workspace *subject.Workspace
}

// handouts holds the latest few. Calls on them take turns.
type handouts struct {
	mu   sync.Mutex
	open []*handout
}

const maxHandouts = 32

func (hs *handouts) add(h *handout) {
	hs.mu.Lock()
	defer hs.mu.Unlock()
	hs.open = append(hs.open[max(0, len(hs.open)-maxHandouts+1):], h)
}

// with runs work on a handout, and forgets that if work says that it is answered.
func (hs *handouts) with(id string, work func(*handout) (r *Result, answered bool)) *Result {
	hs.mu.Lock()
	defer hs.mu.Unlock()
	i := slices.IndexFunc(hs.open, func(h *handout) bool { return h.ID == id })
	if i < 0 {
		return failure(fault.Usage.Errorf("no review %q is open: it was submitted, or begun on another connection; call begin_review", id))
	}
	defer hs.open[i].workspace.Close()
	r, answered := work(hs.open[i])
	if answered {
		hs.open = slices.Delete(hs.open, i, i+1)
	}
	return r
}

type beginInput struct {
	Role string `json:"role,omitempty" jsonschema:"The lens to review under, such as correctness, security or tests. Default: the next one that has something to see."`
	Change
	Place
}

func beginReview(c *call, in beginInput) *Result {
	scope, err := in.scope(subject.Staged)
	if err != nil {
		return failure(err)
	}
	return c.in(in.Place, func(w *subject.Workspace) *Result {
		given, report, err := review.Begin(w, scope, in.Role, c.agent)
		if given == nil || err != nil {
			return reviewed(report, err)
		}
		given.Instructions += "\n\n" + text("answer")
		h := &handout{strings.ToLower(rand.Text()[:10]), given, w}
		c.handouts.add(h)
		r := shown(viewHandout)(h, nil)
		r.Text += "\n" + h.Instructions + "\n\n" + h.Prompt // byte for byte, as a seat gets them
		return r
	})
}

func viewHandout(p *render.Page, h *handout) {
	p.Line("Review %s: %s under the %s role, with %s to follow.", h.ID, render.Count(len(h.Files), "file"), h.Role, render.Count(h.PartsLeft, "part"))
	if !h.Counts {
		p.Line("Note: %s.", review.SelfNotCounted)
	}
}

// Claim is lenses.Claimed, described for an agent.
type Claim struct {
	Title      string   `json:"title" jsonschema:"The defect, in under 80 characters."`
	Body       string   `json:"body" jsonschema:"What goes wrong, and when."`
	Fix        string   `json:"fix,omitempty" jsonschema:"How to mend it."`
	Priority   *int     `json:"priority" jsonschema:"0: data loss, a security hole or a broken build. 1: a real defect, to fix before shipping. 2: worth fixing some time. 3: a nicety."`
	Confidence *float64 `json:"confidence" jsonschema:"The chance, 0 to 1, that it is real. Priority 0 or 1 blocks from 0.8."`
	File       string   `json:"file" jsonschema:"Its path from the top of the repository."`
	LineStart  int      `json:"line_start" jsonschema:"In the new file."`
	LineEnd    int      `json:"line_end,omitempty"`
	Evidence   string   `json:"evidence" jsonschema:"The offending code, copied exactly, without line number or sign."`
	Introduced *bool    `json:"introduced,omitempty" jsonschema:"False if it was just as broken before this change."`
}

type findingInput struct {
	Review string `json:"review" jsonschema:"The id that begin_review gave."`
	Claim
}

func reportFinding(c *call, in findingInput) *Result {
	return c.handouts.with(in.Review, func(h *handout) (*Result, bool) {
		return shown(viewPlaced)(h.Report(lenses.Claimed(in.Claim))), false
	})
}

func viewPlaced(p *render.Page, at *review.Placed) {
	p.Line("Held at %s:%d, with %s in all. Nothing is recorded until submit_review.", at.File, at.LineStart, render.Count(at.Reported, "finding"))
	if !at.Grounded {
		p.Line("Its evidence is not in the code, so it cannot block. To mend that, report it again with the same file and title, and an exact quote.")
	}
}

type fixedOrNot string

type submitInput struct {
	Review   string   `json:"review" jsonschema:"The id that begin_review gave."`
	Receipt  []string `json:"files_reviewed" jsonschema:"Every file of this review that you read. It is refused unless all are here."`
	Summary  string   `json:"summary,omitempty" jsonschema:"One sentence."`
	Findings []Claim  `json:"findings,omitempty" jsonschema:"Any that you have not sent with report_finding."`
	Earlier  []struct {
		ID     string     `json:"id"`
		Status fixedOrNot `json:"status"`
		Reason string     `json:"reason"`
	} `json:"earlier,omitempty" jsonschema:"Your word on each open finding that the prompt lists."`
}

func submitReview(c *call, in submitInput) *Result {
	answer := lenses.Answer{Receipt: in.Receipt, Summary: in.Summary}
	for _, f := range in.Findings {
		answer.Findings = append(answer.Findings, lenses.Claimed(f))
	}
	for _, e := range in.Earlier {
		answer.Earlier = append(answer.Earlier, lenses.Earlier{ID: e.ID, Status: string(e.Status), Reason: e.Reason})
	}
	return c.handouts.with(in.Review, func(h *handout) (*Result, bool) {
		report, err := h.Submit(answer)
		r := reviewed(report, err)
		if r.set("recorded", err == nil); err == nil {
			r.Text += "\nYour answer is recorded, as self-reported. Do not submit it again.\n"
		}
		return r, err == nil
	})
}
