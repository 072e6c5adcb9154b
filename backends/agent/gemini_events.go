package agent

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"gitreview/backends"
)

type geminiEvent struct {
	Type, Role, Content, Status, Message string
	Error                                struct{ Message string }
	Parameters                           struct {
		Path string `json:"file_path"`
	}
	Stats struct {
		geminiTokens
		Models map[string]geminiTokens
	}
}

type geminiTokens struct {
	Total  int64 `json:"total_tokens"`
	Input  int64 `json:"input_tokens"`
	Cached int64
}

func geminiRead(out *outcome, line []byte) error {
	switch e := decode[geminiEvent](line); {
	case e.Type == "message" && e.Role == "assistant":
		if out.Text += e.Content; len(out.Text) > backends.MaxAnswer {
			return tooBig()
		}
	case e.Type == "tool_use":
		out.Text = ""
		if name := filepath.Base(e.Parameters.Path); strings.HasPrefix(name, geminiImage) && !slices.Contains(out.opened, name) {
			out.opened = append(out.opened, name)
		}
	case e.Type == "error":
		out.failure = classify(0, e.Message)
	case e.Type == "result":
		// Its count of output leaves out thinking; the total does not.
		out.Usage = tokens(e.Stats.Input, e.Stats.Cached, max(e.Stats.Total-e.Stats.Input, 0), 0)
		var most int64 // a small model may have routed the request
		for model, used := range e.Stats.Models {
			if used.Total > most {
				out.Served, most = model, used.Total
			}
		}
		if out.finished = e.Status == "success"; out.finished {
			out.failure = nil
			if len(out.opened) < len(out.req.Images) {
				return backends.Invalid.Failf("the model answered without opening every image")
			}
		} else if e.Error.Message != "" || out.failure == nil {
			// The advice after the bracket speaks of a quota whatever the cause.
			message, _, _ := strings.Cut(strings.TrimPrefix(e.Error.Message, "[API Error: "), "]\nPlease wait")
			out.failure = classify(0, cmp.Or(strings.TrimSuffix(message, "]"), e.Status))
		}
	}
	return nil
}
