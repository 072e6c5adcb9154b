package bot

import (
	"cmp"
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"gitreview/internal/qa/suite"
)

// reply is something that the bot sent, or tried to.
type reply struct {
	method    string
	text      string // as the user would read it
	marked    string // with its markup
	buttons   []button
	message   object
	elsewhere bool   // it went to another chat
	refused   string // why the API did not take it
}

type button struct{ label, data string }

func newReply(method string, p params) reply {
	r := reply{method: method, marked: cmp.Or(p["text"], p["caption"], p["question"])}
	if media := gjson.Parse(p["media"]); r.marked == "" {
		r.marked = cmp.Or(media.Get("caption").Str, media.Get("#(caption).caption").Str)
	}
	r.text = plain(r.marked, p["parse_mode"])
	markup := gjson.Parse(p["reply_markup"])
	for _, row := range append(markup.Get("inline_keyboard").Array(), markup.Get("keyboard").Array()...) {
		for _, b := range row.Array() {
			r.buttons = append(r.buttons, button{cmp.Or(b.Get("text").Str, b.Str), b.Get("callback_data").Str})
		}
	}
	return r
}

var (
	htmlTags      = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<[^>]*>`) })
	markdownMarks = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("\\\\(.)|\\]\\([^)]*\\)|[*_~`|[]") })
)

func plain(text, mode string) string {
	switch strings.ToLower(mode) {
	case "html":
		return html.UnescapeString(htmlTags().ReplaceAllString(text, ""))
	case "markdown", "markdownv2":
		return markdownMarks().ReplaceAllString(text, "$1")
	}
	return text
}

// shown says whether the user gets to see it.
func (r reply) shown() bool { return !r.elsewhere && r.refused == "" }

func (r reply) holds(step suite.Step) bool {
	return step.In(r.text) || step.In(r.marked) || slices.ContainsFunc(r.buttons, func(b button) bool { return step.In(b.label) })
}

// button finds one that sends a callback, by its data or else its label.
func (r reply) button(name string) (button, bool) {
	at := slices.IndexFunc(r.buttons, func(b button) bool { return b.data == name })
	if at < 0 {
		at = slices.IndexFunc(r.buttons, func(b button) bool { return b.data != "" && suite.Fold(b.label) == suite.Fold(name) })
	}
	if at < 0 || r.refused != "" {
		return button{}, false
	}
	return r.buttons[at], true
}

func (r reply) String() string {
	text := `"` + r.text + `"`
	if r.method != "sendmessage" {
		text = fmt.Sprintf("(%s) %s", r.method, text)
	}
	for _, b := range r.buttons {
		text += " [" + b.label + "]"
	}
	switch {
	case r.refused != "":
		return "the bot was refused (" + r.refused + "): " + text
	case r.elsewhere:
		return "the bot, to another chat: " + text
	}
	return "the bot: " + text
}
