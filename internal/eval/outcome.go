package eval

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"gitreview/gate"
	"gitreview/internal/eval/corpus"
	"gitreview/internal/review"
)

// The states of a case under a board.
const (
	Pending     = "pending"
	Interrupted = "interrupted" // begun, and not ended
	Failed      = "failed"
	Done        = "done"
)

// outcome is what a board made of one case. It holds no score, so labels can be mended without a call.
type outcome struct {
	V          int            `json:"v"`
	State      string         `json:"state"`
	Attempts   int            `json:"attempts"`
	Error      string         `json:"error,omitempty"`
	Findings   []gate.Finding `json:"findings,omitempty"` // open and confident
	Seconds    float64        `json:"seconds"`            // this and the tokens are the last attempt's
	Input      int64          `json:"input_tokens"`
	Output     int64          `json:"output_tokens"`
	Estimated  bool           `json:"estimated,omitempty"`  // a seat did not report its usage
	Judgements []judgement    `json:"judgements,omitempty"` // the one in force is last
}

func outcomeFile(b *Board, c corpus.Case) string {
	return filepath.Join("results", b.ID, c.Key()+".json")
}

func outcomeOf(in *corpus.Corpus, b *Board, c corpus.Case) (*outcome, error) {
	o := &outcome{V: 1, State: Pending}
	return o, load(in, outcomeFile(b, c), o)
}

// take fills in an outcome from a review. Only a change that models saw in full is done.
func (o *outcome) take(r *review.Report) {
	o.Input, o.Output, o.Estimated = 0, 0, false
	for _, s := range r.Seats {
		if s.Usage != nil && s.Usage.Input != nil {
			o.Input, o.Output = o.Input+*s.Usage.Input, o.Output+*cmp.Or(s.Usage.Output, new(int64))
		} else if s.Outcome == "answered" {
			o.Estimated = true
		}
	}
	if o.Estimated {
		o.Input = max(o.Input, r.Spending.Tokens)
	}
	switch o.State = Failed; {
	case len(r.Errors) > 0:
		o.Error = strings.Join(r.Errors, "; ")
	case r.ChecksOnly:
		o.Error = "the change adds what looks like a credential, so no model was asked"
	case r.Count(review.Reviewed)+r.Count(review.Reused) == 0:
		o.Error = "every file is skipped, so no model was asked"
	default:
		o.State, o.Error = Done, ""
		o.Findings = gate.Select(r.Findings, func(f gate.Finding) bool { return f.State == gate.Open && f.Confidence >= gate.Confident })
	}
}

// Score is how one case went.
type Score struct {
	Case     string       `json:"case"`
	State    string       `json:"state"`
	Error    string       `json:"error,omitempty"`
	Issues   []IssueScore `json:"issues"`
	Stray    int          `json:"stray_blockers"` // those that match no known issue
	Unjudged bool         `json:"unjudged,omitempty"`

	*outcome `json:"-"`
	judge    string
}

// IssueScore is what became of one known issue.
type IssueScore struct {
	Blocked  bool     `json:"blocked"`
	Findings []string `json:"findings"` // the ids of all that match it
}

// margin is how many lines a finding may be from a known place.
const margin = 3

func (o *outcome) score(c corpus.Case) Score {
	s := Score{Case: c.ID, State: o.State, Error: o.Error, Issues: []IssueScore{}, outcome: o}
	judged, ok := o.judgement(c, "")
	s.Unjudged, s.judge = !ok && o.needsJudge(c), judged.Model
	matched := map[string]bool{}
	for i, issue := range c.Issues {
		found := IssueScore{Findings: []string{}}
		for _, f := range o.Findings {
			near := func(p corpus.Place) bool {
				return f.File == p.File && f.LineStart > 0 && f.LineStart <= p.LineEnd+margin && p.LineStart <= max(f.LineStart, f.LineEnd)+margin
			}
			if slices.ContainsFunc(issue.Places(), near) || slices.Contains(judged.Matches, match{i + 1, f.ID}) {
				found.Findings, found.Blocked, matched[f.ID] = append(found.Findings, f.ID), found.Blocked || f.Blocking, true
			}
		}
		s.Issues = append(s.Issues, found)
	}
	s.Stray = len(gate.Select(o.Findings, func(f gate.Finding) bool { return f.Blocking && !matched[f.ID] }))
	return s
}
