package api

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"gitreview/backends"
)

// chatMessage gathers a Chat Completions reply from its pieces.
type chatMessage struct {
	reply
	content   strings.Builder
	reasoning strings.Builder  // DeepSeek and z.ai want it back with the tool results
	details   []map[string]any // OpenRouter's form of the same
	toolCalls []*chatCall
	refused   bool
}

type chatCall struct {
	index    int64
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	} `json:"function"`
	Extra json.RawMessage `json:"extra_content,omitempty"` // Gemini's signature of its reasoning
}

func (m *chatMessage) take(event gjson.Result) (ended bool, err error) {
	m.served = cmp.Or(event.Get("model").Str, m.served)
	if usage := event.Get("usage"); usage.IsObject() {
		m.usage = cmp.Or(openAIUsage(usage), m.usage)
	}
	choice := event.Get("choices.0")
	m.stop = cmp.Or(choice.Get("finish_reason").Str, m.stop)
	piece := choice.Get("delta")
	if whole := choice.Get("message"); whole.IsObject() && !piece.IsObject() {
		piece, m.stop = whole, cmp.Or(m.stop, "stop")
	}
	for _, content := range piece.Get("content").Array() { // a string, or a list of parts
		m.content.WriteString(cmp.Or(content.Str, content.Get("text").Str))
	}
	m.refused = m.refused || piece.Get("refusal").Str != ""
	m.reasoning.WriteString(piece.Get("reasoning_content").Str)
	for _, detail := range piece.Get("reasoning_details").Array() {
		m.addDetail(detail)
	}
	for _, call := range piece.Get("tool_calls").Array() {
		m.addCall(call)
	}
	if m.content.Len() > backends.MaxAnswer {
		return false, errOversize()
	}
	return m.stop != "", nil
}

// addDetail joins the pieces of one block of reasoning, since its signature is over the whole text.
func (m *chatMessage) addDetail(piece gjson.Result) {
	detail, ok := piece.Value().(map[string]any)
	if !ok {
		return
	}
	n := len(m.details)
	if n == 0 || piece.Get("type").Str != "reasoning.text" || m.details[n-1]["type"] != "reasoning.text" || m.details[n-1]["signature"] != nil {
		m.details = append(m.details, map[string]any{})
		n++
	}
	block := m.details[n-1]
	before, _ := block["text"].(string)
	for name, value := range detail {
		if value != nil && value != "" {
			block[name] = value
		}
	}
	if block["type"] == "reasoning.text" {
		block["text"] = before + piece.Get("text").Str
	}
}

// addCall finds a piece's call by index. Some servers give every call the same index, or none,
// so a new id, or a name without an id, starts a new call.
func (m *chatMessage) addCall(piece gjson.Result) {
	index, id, name := piece.Get("index").Int(), piece.Get("id").Str, piece.Get("function.name").Str
	var call *chatCall
	for _, known := range slices.Backward(m.toolCalls) {
		if known.index == index {
			call = known
			break
		}
	}
	if call == nil || name != "" && (id != "" && id != call.ID || gjson.Valid(call.Function.Arguments) && id == "") {
		call = &chatCall{index: index, ID: id, Type: "function"}
		m.toolCalls = append(m.toolCalls, call)
	}
	call.Function.Name = cmp.Or(name, call.Function.Name)
	call.Function.Arguments += piece.Get("function.arguments").String()
	if extra := piece.Get("extra_content"); extra.IsObject() {
		call.Extra = json.RawMessage(extra.Raw)
	}
}

func (m *chatMessage) finish(round int) reply {
	m.text = m.content.String()
	if m.refused {
		m.stop = "refusal"
	}
	for i, call := range m.toolCalls {
		call.ID = cmp.Or(call.ID, fmt.Sprintf("call%02d%03d", round, i))
		m.calls = append(m.calls, toolCall{call.ID, call.Function.Name, call.Function.Arguments})
		if !gjson.Valid(call.Function.Arguments) {
			call.Function.Arguments = "{}" // servers refuse a history that they cannot parse
		}
	}
	m.replay = struct {
		Role      string           `json:"role"`
		Content   string           `json:"content"`
		Reasoning string           `json:"reasoning_content,omitempty"`
		Details   []map[string]any `json:"reasoning_details,omitempty"`
		ToolCalls []*chatCall      `json:"tool_calls"`
	}{"assistant", m.text, m.reasoning.String(), m.details, m.toolCalls}
	return m.reply
}
