package api

import (
	"bytes"
	"cmp"
	"net/http"

	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/packages/ssestream"
	"github.com/tidwall/gjson"

	"gitreview/backends"
)

// openAIOptions has the SDK leave the response in res. Its typed events are too narrow for compatible
// servers, which add fields that must go back to them and send "error": null.
func (x *exchange) openAIOptions(c *conversation, res **http.Response) []option.RequestOption {
	return []option.RequestOption{
		option.WithBaseURL(x.base.String()),
		option.WithAPIKey(x.Key),
		option.WithHTTPClient(x.client),
		option.WithMaxRetries(0),
		option.WithMiddleware(x.intercept),
		option.WithJSONSet("stream", c.uses(streaming)),
		option.WithResponseBodyInto(res),
	}
}

// readEvents hands each event of a stream to take, or the whole document if there was no stream.
// Once take has reported the reply's end, a connection that breaks costs at most the usage figures.
func (x *exchange) readEvents(res *http.Response, take func(gjson.Result) (ended bool, err error)) error {
	events := ssestream.NewDecoder(res)
	defer events.Close()
	if x.whole != nil {
		_, err := take(gjson.ParseBytes(x.whole))
		return err
	}
	ended := false
	for events.Next() {
		data := bytes.TrimSpace(events.Event().Data)
		if string(data) == "[DONE]" {
			break
		}
		if len(data) == 0 {
			continue
		}
		if !gjson.ValidBytes(data) {
			return backends.Transient.Failf("%s sent a damaged event", x.base.Host)
		}
		event := gjson.ParseBytes(data)
		var err error
		ended, err = take(event)
		if err := cmp.Or(x.errorIn(event), err); err != nil {
			return err
		}
	}
	if err := events.Err(); err != nil && !ended {
		return x.broken(err)
	}
	return nil
}

// openAIUsage reads the usage object of Chat Completions or Responses. A server that does not count says 0.
func openAIUsage(u gjson.Result) *backends.Usage {
	count := func(paths ...string) *int64 {
		for _, path := range paths {
			if n := u.Get(path); n.Type == gjson.Number && n.Num >= 0 {
				return new(n.Int())
			}
		}
		return nil
	}
	usage := &backends.Usage{
		Input:  count("prompt_tokens", "input_tokens"),
		Cached: count("prompt_tokens_details.cached_tokens", "input_tokens_details.cached_tokens", "prompt_cache_hit_tokens"),
		Output: count("completion_tokens", "output_tokens"),
	}
	if usage.Input == nil || *usage.Input == 0 {
		return nil
	}
	if total := count("total_tokens"); total != nil && usage.Output != nil {
		*usage.Output = max(*usage.Output, *total-*usage.Input) // Gemini counts reasoning only in the total
	}
	if cost := u.Get("cost"); cost.Type == gjson.Number {
		usage.Cost = &cost.Num
	}
	return usage
}
