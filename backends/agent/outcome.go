package agent

import (
	"encoding/json"

	"gitreview/backends"
)

// outcome is what a CLI's events have said so far.
type outcome struct {
	backends.Answer
	req      backends.Request
	finished bool // the event that ends an answer has come
	failure  *backends.Failure

	retries   int             // of the round under way
	open      *backends.Usage // of a reply that has only begun
	answering bool            // the tool being called carries the answer
	opened    []string        // the images that the model has fetched
	resetsAt  int64           // when a spent allowance comes back, in Unix seconds
}

// spend counts a round. If another is to follow, the caller may stop the run.
func (o *outcome) spend(round *backends.Usage, more bool) error {
	o.Usage = o.Usage.Add(round)
	if round == nil || !more || o.req.Spent == nil {
		return nil
	}
	return o.req.Spent(*round)
}

// tokens builds a usage. CLIs print zeros for what a server did not report.
func tokens(input, cached, output int64, cost float64) *backends.Usage {
	if input+output == 0 {
		return nil
	}
	usage := &backends.Usage{Input: &input, Cached: &cached, Output: &output}
	if cost > 0 {
		usage.Cost = &cost
	}
	return usage
}

func lengthStop() *backends.Failure {
	return backends.TooLong.Failf("the model stopped at its output limit")
}

// decode returns as much of a JSON value as fits T. A line that is no event gives the zero value, which every reader ignores.
func decode[T any](data []byte) (value T) {
	_ = json.Unmarshal(data, &value)
	return value
}

// encode returns the JSON of a value that is known to have one.
func encode(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}

type object = map[string]any
