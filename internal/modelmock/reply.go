package modelmock

import (
	"sync/atomic"
	"time"
)

// Script decides the reply to a request. It may be called from several goroutines at once.
type Script func(Request) Reply

// Sequence gives each reply once, in order, and the last one from then on.
func Sequence(replies ...Reply) Script {
	var calls atomic.Int64
	return func(Request) Reply { return replies[min(int(calls.Add(1)), len(replies))-1] }
}

// Reply is what the model, or the server before it, does.
type Reply struct {
	// Text is the answer. Where claude's StructuredOutput tool is on offer, a JSON object goes through that.
	Text string
	// Tool, if set, is called instead of answering.
	Tool *ToolCall
	// Served is the model named in the reply; by default, the one asked for.
	Served string
	// Usage is what the reply reports; by default, a token for every four bytes.
	Usage *Usage
	// NoUsage leaves usage out, as some compatible servers do.
	NoUsage bool

	// Status or Code makes the reply an HTTP error. Either one implies a usual value for the other.
	Status int
	Code   string
	// Message replaces the error's usual wording.
	Message string
	// RetryAfter is sent with an error.
	RetryAfter time.Duration

	Cut     bool // the reply ends halfway through the text, with no finish reason
	Length  bool // the model stops at its output limit
	Hang    bool // nothing is sent until the client goes away
	Garbage bool // status 200, and a body that belongs to no API
}

// Error codes that each API has its own way to say.
const (
	CodeQuota   = "insufficient_quota"
	CodeTooLong = "context_length_exceeded"
)

// ToolCall is a model's call of a tool.
type ToolCall struct {
	Name string
	Args map[string]any
	// Input replaces Args for a custom tool of the Responses API, which takes free text.
	Input string
}

// Usage counts tokens.
type Usage struct {
	Input  int // includes Cached
	Cached int
	Output int
}
