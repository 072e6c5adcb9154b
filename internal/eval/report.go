package eval

import (
	"slices"

	"gitreview/internal/eval/corpus"
	"gitreview/internal/fault"
)

// Report compares the boards that have run on a corpus. Its JSON form is a public interface.
type Report struct {
	corpus.Summary
	Complete    bool          `json:"complete"`
	Boards      []BoardReport `json:"boards"`
	Comparisons []Comparison  `json:"comparisons"`
}

// Tally counts cases by what became of them.
type Tally struct {
	Done     int `json:"done"`
	Failed   int `json:"failed"`
	Pending  int `json:"pending"`
	Unjudged int `json:"unjudged"` // done, with findings that wait for a judge
	Resumed  int `json:"resumed"`  // done in more than one attempt
}

// Measures are what boards are compared on.
type Measures struct {
	Recall        *Estimate `json:"recall"`         // known issues that a blocker matches
	Noticed       *Estimate `json:"noticed"`        // known issues that any finding matches
	FalseBlockers *Estimate `json:"false_blockers"` // clean changes with a blocker
	Seconds       *Estimate `json:"seconds"`        // for a case
	Tokens        *Estimate `json:"tokens"`         // input and output, for a case
}

// BoardReport is how one board did.
type BoardReport struct {
	*Board
	Tally
	Measures
	Stray     int      `json:"stray_blockers"` // on cases with bugs
	Estimated bool     `json:"tokens_estimated"`
	Judges    []string `json:"judges"`
	Cases     []Score  `json:"cases"`
}

// Comparison is one board's measures less another's, on the cases that count for both.
type Comparison struct {
	Board   string `json:"board"`
	Against string `json:"against"`
	Measures
}

// Err says that figures which leave cases out, or count failures, are not the whole story.
func (r *Report) Err() error {
	if r.Complete {
		return nil
	}
	return fault.Undecided.Errorf("some cases have failed, are not run or wait for a judge; git review eval run goes on with them")
}

func (t *Tally) add(s Score) {
	switch s.State {
	case Done:
		t.Done++
	case Failed:
		t.Failed++
	default:
		t.Pending++
	}
	if s.Unjudged {
		t.Unjudged++
	}
	if s.State == Done && s.Attempts > 1 {
		t.Resumed++
	}
}

func (t *Tally) complete() bool { return t.Failed+t.Pending+t.Unjudged == 0 }

// ReadReport scores the kept outcomes of some boards, by name or id, or of all. It calls no model.
func ReadReport(dir string, names []string) (*Report, error) {
	c, err := corpus.Open(dir)
	if err != nil {
		return nil, err
	}
	boards, err := chosen(c, names)
	if err != nil {
		return nil, err
	}
	r := &Report{Summary: c.Summary(), Complete: true, Comparisons: []Comparison{}}
	for _, b := range boards {
		report, err := measure(c, b)
		if err != nil {
			return nil, err
		}
		for _, earlier := range r.Boards {
			r.Comparisons = append(r.Comparisons, compare(earlier, report))
		}
		r.Boards, r.Complete = append(r.Boards, report), r.Complete && report.complete()
	}
	return r, nil
}

func chosen(c *corpus.Corpus, names []string) (boards []*Board, err error) {
	if boards, err = knownBoards(c); err != nil {
		return nil, err
	}
	if len(boards) == 0 {
		return nil, fault.Undecided.Errorf("no board has run on the corpus in %s; start one with git review eval run", c.Dir)
	}
	var valid []string
	for _, b := range boards {
		valid = append(valid, b.Name, b.ID)
	}
	for _, name := range names {
		if !slices.Contains(valid, name) {
			return nil, fault.Unknown("board", name, valid)
		}
	}
	return slices.DeleteFunc(boards, func(b *Board) bool {
		return len(names) > 0 && !slices.Contains(names, b.Name) && !slices.Contains(names, b.ID)
	}), nil
}

func measure(c *corpus.Corpus, b *Board) (BoardReport, error) {
	r := BoardReport{Board: b, Judges: []string{}}
	for _, each := range c.Cases {
		o, err := outcomeOf(c, b, each)
		if err != nil {
			return r, err
		}
		s := o.score(each)
		r.add(s)
		if r.Cases, r.Estimated = append(r.Cases, s), r.Estimated || o.Estimated; len(s.Issues) > 0 && !s.Unjudged {
			r.Stray += s.Stray
		}
		if s.judge != "" && !slices.Contains(r.Judges, s.judge) {
			r.Judges = append(r.Judges, s.judge)
		}
	}
	s := sample(r.Cases, r.Cases)
	r.Measures = Measures{share(s.blocked), share(s.noticed), share(s.falselyBlocked), mean(s.seconds), mean(s.tokens)}
	return r, nil
}

func compare(against, board BoardReport) Comparison {
	a, b := sample(against.Cases, board.Cases), sample(board.Cases, against.Cases)
	return Comparison{board.ID, against.ID, Measures{
		shareGain(a.blocked, b.blocked), shareGain(a.noticed, b.noticed), shareGain(a.falselyBlocked, b.falselyBlocked),
		meanGain(a.seconds, b.seconds), meanGain(a.tokens, b.tokens),
	}}
}

type samples struct {
	blocked, noticed, falselyBlocked []bool
	seconds, tokens                  []float64
}

// sample takes a board's trials from the cases that count for its peer too. A failed review has missed its bugs,
// and has not passed its clean change. Only a review made in one go shows what one costs.
func sample(own, peer []Score) (s samples) {
	for i, score := range own {
		both := func(test func(Score) bool) bool { return test(score) && test(peer[i]) }
		if both(func(s Score) bool { return s.State == Done || s.State == Failed }) {
			for _, issue := range score.Issues {
				s.blocked, s.noticed = append(s.blocked, issue.Blocked), append(s.noticed, len(issue.Findings) > 0)
			}
		}
		if both(func(s Score) bool { return s.State == Done && len(s.Issues) == 0 }) {
			s.falselyBlocked = append(s.falselyBlocked, score.Stray > 0)
		}
		if both(func(s Score) bool { return s.State == Done && s.Attempts == 1 }) {
			s.seconds, s.tokens = append(s.seconds, score.Seconds), append(s.tokens, float64(score.Input+score.Output))
		}
	}
	return s
}
