package eval

import (
	"gitreview/internal/eval/corpus"
	"gitreview/internal/fault"
	"gitreview/internal/merge"
)

// Merging is how well findings are merged. Its JSON form is a public interface.
type Merging struct {
	V int `json:"v"`
	merge.Scores
}

// ScoreMerging measures the merging that reviews use on a file of labelled findings.
func ScoreMerging(file string) (Merging, error) {
	text, err := corpus.ReadFile(file)
	if err != nil {
		return Merging{}, err
	}
	scores, err := merge.Score([]byte(text))
	if err != nil {
		return Merging{}, fault.Usage.Errorf("%s: %w", file, err)
	}
	return Merging{1, scores}, nil
}
