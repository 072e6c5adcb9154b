package modelmock

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"strings"
)

type (
	object = map[string]any
	list   = []any
)

// turn is a model's reply with its defaults filled in.
type turn struct {
	Reply
	id string
}

// rendering is a turn in one API's terms.
type rendering struct {
	whole   object   // the reply to a request that does not stream
	opening []object // the events of a stream up to its last piece of content
	closing []object // the rest, which a cut stream lacks
}

func newTurn(id string, req Request, reply Reply) turn {
	const structured = "StructuredOutput"
	reply.Served = cmp.Or(reply.Served, req.Model)
	if reply.Usage == nil {
		reply.Usage = &Usage{Input: len(req.Body)/4 + 1, Output: len(reply.Text)/4 + 1}
	}
	var args object
	switch {
	case reply.Cut:
		reply.Text = strings.ToValidUTF8(reply.Text[:len(reply.Text)/2], "")
	case reply.Tool == nil && !reply.Length && req.Offers(structured) && json.Unmarshal([]byte(reply.Text), &args) == nil:
		reply.Tool = &ToolCall{Name: structured, Args: args}
	}
	return turn{reply, id}
}

func (t turn) write(w http.ResponseWriter, req Request) {
	var out rendering
	switch req.API {
	case Anthropic:
		out = t.anthropic()
	case Responses:
		out = t.responses()
	case Chat:
		out = t.chat()
	case Gemini:
		out = t.gemini()
	}
	if !req.Stream {
		body := encode(out.whole)
		w.Header().Set("Content-Type", "application/json")
		if t.Cut {
			w.Header().Set("Content-Length", fmt.Sprint(len(body)))
			body = body[:len(body)/2]
		}
		fmt.Fprint(w, body)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	events := out.opening
	if !t.Cut {
		events = append(events, out.closing...)
	}
	for _, event := range events {
		if name, ok := event["type"]; ok {
			fmt.Fprintf(w, "event: %s\n", name)
		}
		fmt.Fprintf(w, "data: %s\n\n", encode(event))
		_ = http.NewResponseController(w).Flush()
	}
	if req.API == Chat && !t.Cut {
		fmt.Fprint(w, "data: [DONE]\n\n")
	}
}

// finish picks the API's word for why the turn ended.
func (t turn) finish(answered, called, length string) string {
	switch {
	case t.Length:
		return length
	case t.Tool != nil:
		return called
	}
	return answered
}

func (t turn) args() object {
	if t.Tool.Args == nil {
		return object{}
	}
	return t.Tool.Args
}

// counted adds usage to an object, unless the turn has none.
func (t turn) counted(o object, key string, usage object) object {
	if t.NoUsage {
		return o
	}
	return with(o, object{key: usage})
}

// with returns a copy of o with more fields.
func with(o, more object) object {
	merged := object{}
	maps.Copy(merged, o)
	maps.Copy(merged, more)
	return merged
}

func encode(v any) string {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err) // the script gave arguments that are not JSON
	}
	return string(data)
}

func writeJSON(w http.ResponseWriter, status int, body object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	fmt.Fprint(w, encode(body))
}
