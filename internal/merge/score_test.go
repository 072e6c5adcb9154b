package merge

import (
	"strings"
	"testing"
)

func TestScore(t *testing.T) {
	got, err := Score([]byte("\xef\xbb\xbf" + `[{"findings": [
		{"source": "a", "text": "the mutex is held while sleeping", "issues": [0]},
		{"source": "b", "text": "sleeps with the mutex held", "issues": [0, 1]},
		{"source": "c", "text": "every worker stalls", "issues": [0]},
		{"source": "d", "text": "mutex held during sleep", "issues": [2]},
		{"source": "d", "text": "invoice dates use local time", "issues": []}
	]}, {"findings": []}]`))
	want := Scores{Precision: 1.0 / 3, Recall: 1.0 / 3, Pairs: 6, Same: 3, Merged: 3, Correct: 1}
	if err != nil || got != want {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
}

func TestScoreRefusesMalformedFiles(t *testing.T) {
	for data, want := range map[string]string{
		``:     "not JSON",
		`[] x`: "not JSON",
		`{}`:   "unexpected object",
		`[]`:   "no pair to score",
		`[{}]`: `change 1 has no "findings"`,
		`[{"findings": [{"text": "a", "issues": [1]}]}]`:                  "finding 1 of change 1",
		`[{"findings": [{"source": "a", "text": "b", "issues": ["c"]}]}]`: "unexpected string",
	} {
		if _, err := Score([]byte(data)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", data, err, want)
		}
	}
}
