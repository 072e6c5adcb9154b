package agent

import (
	"cmp"
	"encoding/json"
	"strings"
	"time"

	"gitreview/backends"
)

type claudeUsage struct {
	Input   int64 `json:"input_tokens"` // without the cache
	Written int64 `json:"cache_creation_input_tokens"`
	Cached  int64 `json:"cache_read_input_tokens"`
	Output  int64 `json:"output_tokens"`
}

func (u claudeUsage) tokens(cost float64) *backends.Usage {
	return tokens(u.Input+u.Written+u.Cached, u.Cached, u.Output, cost)
}

type claudeMessage struct {
	Model string
	Usage claudeUsage
}

type claudeEvent struct {
	Type    string
	Message claudeMessage
	Event   struct {
		Type    string
		Message claudeMessage
		Usage   claudeUsage
		Block   struct{ Name string } `json:"content_block"`
		Delta   struct {
			StopReason string `json:"stop_reason"`
		}
	}
	Limit struct {
		Status   string
		ResetsAt int64
	} `json:"rate_limit_info"`

	Subtype    string
	IsError    bool   `json:"is_error"`
	Reason     string `json:"terminal_reason"`
	HTTPStatus int    `json:"api_error_status"`
	Result     string
	Errors     []string
	Structured json.RawMessage `json:"structured_output"`
	Cost       float64         `json:"total_cost_usd"`
	Usage      claudeUsage
}

func claudeRead(out *outcome, line []byte) error {
	switch e := decode[claudeEvent](line); {
	case e.Type == "assistant" && e.Message.Model != "<synthetic>":
		out.Served = cmp.Or(e.Message.Model, out.Served)
	case e.Type == "rate_limit_event" && e.Limit.Status == "rejected":
		out.resetsAt = e.Limit.ResetsAt
	case e.Event.Type == "message_start":
		out.open = e.Event.Message.Usage.tokens(0)
	case e.Event.Type == "content_block_start":
		out.answering = e.Event.Block.Name == "StructuredOutput"
	case e.Event.Type == "message_delta":
		round := e.Event.Usage.tokens(0)
		if round != nil && *round.Input == 0 && out.open != nil { // some gateways count input only at the start
			round.Input, round.Cached = out.open.Input, out.open.Cached
		}
		if err := out.spend(round, e.Event.Delta.StopReason == "tool_use" && !out.answering); err != nil {
			return err
		}
		// claude would ask for the rest, and then report only the last piece as the result.
		if e.Event.Delta.StopReason == "max_tokens" {
			return lengthStop()
		}
	case e.Type == "result":
		out.finished, out.Text, out.failure = true, e.Result, e.failure(out.resetsAt)
		out.Usage = cmp.Or(e.Usage.tokens(e.Cost), out.Usage)
		if len(e.Structured) > 0 && string(e.Structured) != "null" {
			out.Text = string(e.Structured)
		}
	}
	return nil
}

func (e claudeEvent) failure(resetsAt int64) *backends.Failure {
	if !e.IsError && !strings.HasPrefix(e.Subtype, "error") {
		return nil
	}
	failure := classify(e.HTTPStatus, cmp.Or(e.Result, strings.Join(e.Errors, "; "), e.Subtype))
	switch {
	case e.Reason == "prompt_too_long":
		failure.Kind = backends.TooLong
	case e.Subtype == "error_max_structured_output_retries":
		failure.Kind = backends.Invalid
	case resetsAt > 0 && (e.HTTPStatus == 429 || failure.Kind == backends.Quota):
		failure.Kind, failure.RetryAfter = backends.Quota, max(time.Until(time.Unix(resetsAt, 0)), 0)
	}
	return failure
}
