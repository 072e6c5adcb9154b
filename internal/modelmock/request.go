package modelmock

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"
)

// API names a wire format.
type API string

// The formats that the mock speaks.
const (
	Anthropic API = "anthropic"
	Responses API = "responses"
	Chat      API = "chat"
	Gemini    API = "gemini"
)

// Request is what a client asked, in the same terms for every API.
type Request struct {
	API     API
	Model   string
	Stream  bool
	Text    string   // all prompt text: the system prompt, then each message, without tool results
	Tools   []string // the names of the tools on offer
	Results []string // the text of the tool results so far, oldest first
	Images  int
	Path    string
	Header  http.Header
	Body    []byte
}

// Offers reports whether a tool of this name is on offer.
func (r Request) Offers(tool string) bool { return slices.Contains(r.Tools, tool) }

func apiAt(path string) API {
	switch {
	case strings.HasSuffix(path, "/messages"):
		return Anthropic
	case strings.HasSuffix(path, "/responses"):
		return Responses
	case strings.HasSuffix(path, "/chat/completions"):
		return Chat
	case strings.HasSuffix(path, ":generateContent"), strings.HasSuffix(path, ":streamGenerateContent"):
		return Gemini
	}
	return ""
}

func parse(api API, r *http.Request) (Request, error) {
	req := Request{API: api, Path: r.URL.Path, Header: r.Header}
	var err error
	if req.Body, err = readBody(r); err != nil {
		return req, err
	}
	var body object
	if err := json.Unmarshal(req.Body, &body); err != nil {
		return req, err
	}
	req.Model, _ = body["model"].(string)
	req.Stream, _ = body["stream"].(bool)
	if api == Gemini {
		model, verb, _ := strings.Cut(path.Base(req.Path), ":")
		req.Model, req.Stream = model, verb == "streamGenerateContent"
	}
	req.addTools(body["tools"])
	var text []string
	for _, key := range []string{"system", "instructions", "systemInstruction", "messages", "input", "contents"} {
		text = append(text, req.read(body[key])...)
	}
	req.Text = strings.Join(text, "\n")
	return req, nil
}

func readBody(r *http.Request) ([]byte, error) {
	raw, err := io.ReadAll(r.Body)
	if err != nil || r.Header.Get("Content-Encoding") != "gzip" {
		return raw, err
	}
	plain, err := gzip.NewReader(bytes.NewReader(raw))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(plain)
}

// read returns the prompt text under node, and notes the tools, results and images there.
// The four APIs nest content alike, and their field names do not collide, so one walk serves all.
func (r *Request) read(node any) (text []string) {
	switch node := node.(type) {
	case string:
		return []string{node}
	case list:
		for _, item := range node {
			text = append(text, r.read(item)...)
		}
	case object:
		kind, _ := node["type"].(string)
		r.addTools(node["tools"])
		switch {
		case strings.Contains(kind, "image"), node["inlineData"] != nil:
			r.Images++
		case kind == "tool_result", node["role"] == "tool":
			r.addResult(node["content"])
		case strings.HasSuffix(kind, "_call_output"):
			r.addResult(node["output"])
		case node["functionResponse"] != nil:
			call, _ := node["functionResponse"].(object)
			fields, _ := call["response"].(object)
			var values list
			for _, name := range slices.Sorted(maps.Keys(fields)) {
				values = append(values, fields[name])
			}
			r.addResult(append(values, call["parts"]))
		default:
			return r.read(list{node["text"], node["content"], node["parts"]})
		}
	}
	return text
}

func (r *Request) addResult(node any) {
	text := strings.Join(r.read(node), "\n")
	r.Results = append(r.Results, text)
}

func (r *Request) addTools(node any) {
	switch node := node.(type) {
	case list:
		for _, item := range node {
			r.addTools(item)
		}
	case object:
		for _, group := range []string{"function", "functionDeclarations", "tools"} {
			if node[group] != nil {
				r.addTools(node[group])
				return
			}
		}
		if name, ok := node["name"].(string); ok {
			r.Tools = append(r.Tools, name)
		} else if builtIn, ok := node["type"].(string); ok {
			r.Tools = append(r.Tools, builtIn)
		}
	}
}
