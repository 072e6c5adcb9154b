package merge

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Scores measures Group against labelled findings. Only pairs of findings that come from different
// sources and both have issues count; such a pair is the same if they share an issue.
type Scores struct {
	Precision float64 `json:"precision"` // Correct / Merged; 0 when nothing was merged
	Recall    float64 `json:"recall"`    // Correct / Same; 0 when no pair is the same
	Pairs     int     `json:"pairs"`
	Same      int     `json:"same"`    // pairs labelled as one issue
	Merged    int     `json:"merged"`  // pairs put in one group
	Correct   int     `json:"correct"` // pairs that are both
}

type labelledChange struct {
	Findings []labelled `json:"findings"`
}

type labelled struct {
	Source string `json:"source"`
	Text   string `json:"text"`
	Issues []int  `json:"issues"`
}

const shape = `expected [{"findings":[{"source":"a","text":"...","issues":[0]}]}]`

// Score groups the findings of each change in a labelled JSON file, and compares the result with the labels.
func Score(data []byte) (Scores, error) {
	changes, err := decode(data)
	if err != nil {
		return Scores{}, fmt.Errorf("%w; %s", err, shape)
	}
	var s Scores
	for _, change := range changes {
		s.add(change.Findings)
	}
	if s.Pairs == 0 {
		return Scores{}, errors.New("no pair to score; one change needs two findings from different sources, both with issues")
	}
	s.Precision = float64(s.Correct) / float64(max(s.Merged, 1))
	s.Recall = float64(s.Correct) / float64(max(s.Same, 1))
	return s, nil
}

func decode(data []byte) ([]labelledChange, error) {
	var changes []labelledChange
	err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\xef\xbb\xbf")), &changes)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return nil, fmt.Errorf("unexpected %s at byte %d", wrong.Value, wrong.Offset)
	}
	if err != nil {
		return nil, fmt.Errorf("not JSON: %w", err)
	}
	for i, change := range changes {
		if change.Findings == nil {
			return nil, fmt.Errorf(`change %d has no "findings"`, i+1)
		}
		for j, f := range change.Findings {
			if f.Source == "" || strings.TrimSpace(f.Text) == "" && len(f.Issues) > 0 {
				return nil, fmt.Errorf(`finding %d of change %d needs a "source" and a "text"`, j+1, i+1)
			}
		}
	}
	return changes, nil
}

// add groups all the findings, with or without issues, as a review would, and counts the pairs.
func (s *Scores) add(findings []labelled) {
	items := make([]Item, len(findings))
	for i, f := range findings {
		items[i] = Item{Source: f.Source, Body: f.Text}
	}
	home := make([]int, len(items))
	for g, group := range Group(items) {
		for _, i := range group {
			home[i] = g
		}
	}
	for i, a := range findings {
		for j, b := range findings[:i] {
			if a.Source == b.Source || len(a.Issues) == 0 || len(b.Issues) == 0 {
				continue
			}
			same := slices.ContainsFunc(a.Issues, func(issue int) bool { return slices.Contains(b.Issues, issue) })
			s.Pairs++
			if same {
				s.Same++
			}
			if home[i] == home[j] {
				s.Merged++
				if same {
					s.Correct++
				}
			}
		}
	}
}
