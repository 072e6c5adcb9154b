package board

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"

	"gitreview/backends"
	"gitreview/internal/calllog"
)

// mask hides the provider's own key as well, whatever it looks like. A very short one is a placeholder.
func (c *Chair) mask(text string) string {
	if key := c.Model.provider.Key; len(key) >= 8 {
		text = strings.ReplaceAll(text, key, "[key]")
	}
	return c.board.mask(text)
}

var jsonString = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"(?:[^"\\]|\\.)*"`) })

// maskAnswer also looks inside JSON strings, whose escapes change the shape of a quoted credential.
func (c *Chair) maskAnswer(text string) string {
	return c.mask(jsonString().ReplaceAllStringFunc(text, func(literal string) string {
		var plain string
		if !strings.Contains(literal, `\`) || json.Unmarshal([]byte(literal), &plain) != nil || c.mask(plain) == plain {
			return literal
		}
		quoted, _ := json.Marshal(c.mask(plain)) // a string always marshals
		return string(quoted)
	}))
}

func (c *Chair) beginTranscript(began time.Time, req backends.Request) *calllog.Writer {
	b := c.board
	if !b.opts.User.Transcripts {
		return nil
	}
	n := int(b.calls.Add(1))
	w, err := calllog.Begin(b.run, n, calllog.Transcript{
		Time: began, Model: c.Model.Name, Role: c.Role, Purpose: req.Purpose, System: c.mask(req.System), Prompt: c.mask(req.Prompt),
	})
	b.warn(err)
	if err == nil && n == 1 {
		b.emit(Event{Kind: Logging, Text: calllog.Dir(b.run)})
		calllog.Prune()
	}
	return w
}

func (c *Chair) record(began time.Time, req backends.Request, answer backends.Answer, err error, transcript *calllog.Writer) {
	b := c.board
	call := calllog.Call{
		Time: began, Run: b.run, Task: b.opts.Task, Model: c.Model.Name, Served: answer.Served, Role: c.Role, Purpose: req.Purpose,
		Effort: c.Effort, Seconds: calllog.Seconds(time.Since(began)), Usage: answer.Usage, Failure: failureKind(err),
	}
	if isFile(call.Served) {
		call.Served = baseName(call.Served)
	}
	c.count(call)
	b.warn(calllog.Append(call))
	if transcript != nil {
		var failure string
		if err != nil {
			failure = fmt.Sprintf("%s: %v", call.Failure, err)
		}
		b.warn(transcript.End(c.maskAnswer(answer.Text), failure))
	}
}
