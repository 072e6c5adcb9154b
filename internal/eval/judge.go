package eval

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gitreview/backends"
	"gitreview/gate"
	"gitreview/internal/board"
	"gitreview/internal/checks"
	"gitreview/internal/eval/corpus"
	"gitreview/internal/render"
	"gitreview/lenses"
)

var (
	//go:embed judge.md
	judgeSystem string
	//go:embed judge.schema.json
	judgeSchema []byte
)

// judgement is one model's answer on which findings report the issues that have no lines.
type judgement struct {
	Model    string  `json:"model"`
	Question string  `json:"question"` // its digest
	Matches  []match `json:"matches"`
}

type match struct {
	Issue   int    `json:"issue"` // from 1
	Finding string `json:"finding"`
}

func (o *outcome) needsJudge(c corpus.Case) bool {
	return len(o.Findings) > 0 && slices.ContainsFunc(c.Issues, func(i corpus.Issue) bool { return i.Places() == nil })
}

// question does not say which models raised the findings.
func (o *outcome) question(c corpus.Case) backends.Request {
	req := backends.Request{Purpose: "judge", System: judgeSystem, Schema: judgeSchema}
	var text strings.Builder
	for i, issue := range c.Issues {
		if issue.Places() == nil {
			fmt.Fprintf(&text, "## Issue %d\n%s\n\n", i+1, lenses.Quote(checks.Mask("", string(issue.File)+"\n"+issue.Text)))
		}
	}
	for _, f := range o.Findings {
		fmt.Fprintf(&text, "## Finding %s\n%s\n\n", f.ID, lenses.Quote(f.Where()+"\n"+f.Title+"\n"+f.Body))
		req.Findings = append(req.Findings, backends.FindingRef{ID: f.ID, Title: f.Title, File: lenses.Name(f.File)})
	}
	req.Prompt = text.String()
	return req
}

// judgement returns the latest answer to the case's question by a model, or by any for "".
func (o *outcome) judgement(c corpus.Case, model string) (judgement, bool) {
	digest := corpus.Digest(o.question(c))
	for _, j := range slices.Backward(o.Judgements) {
		if j.Question == digest && (model == "" || j.Model == model) {
			return j, true
		}
	}
	return judgement{}, false
}

// askJudge returns a model's judgement, and the input tokens that it took.
func askJudge(ctx context.Context, options board.Options, o *outcome, c corpus.Case) (j judgement, tokens int64, err error) {
	table, err := board.New(options)
	if err != nil {
		return j, 0, err
	}
	req := o.question(c)
	j = judgement{Model: options.Models[0], Question: corpus.Digest(req)}
	err = table.Fill(ctx, board.Seat{Role: "judge"}, func(ctx context.Context, chair *board.Chair) error {
		_, err := chair.Ask(ctx, req, func(text string) (err error) {
			j.Matches, err = o.parseMatches(text, c)
			return err
		})
		return err
	})
	return j, table.Spending().Tokens, err
}

func estimate(req backends.Request) int64 {
	return int64(board.Tokens(len(req.System) + len(req.Prompt) + len(req.Schema)))
}

func (o *outcome) parseMatches(text string, c corpus.Case) ([]match, error) {
	var answer struct{ Matches []match }
	if err := json.Unmarshal([]byte(text), &answer); err != nil || answer.Matches == nil {
		return nil, errors.New(`the answer is not one JSON object with a "matches" list`)
	}
	for _, m := range answer.Matches {
		if m.Issue < 1 || m.Issue > len(c.Issues) || c.Issues[m.Issue-1].Places() != nil {
			return nil, fmt.Errorf("there is no issue %d", m.Issue)
		}
		if !slices.ContainsFunc(o.Findings, func(f gate.Finding) bool { return f.ID == m.Finding }) {
			return nil, fmt.Errorf("there is no finding %q", render.Clip(m.Finding, 20))
		}
	}
	return answer.Matches, nil
}
