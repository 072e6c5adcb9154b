package bot

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"gitreview/internal/qa/bot/markup"
	"gitreview/internal/qa/suite"
)

// Telegram's limits. Those on a text count what is left once its markup is read.
const (
	maxText     = 4096
	maxCaption  = 1024
	maxQuestion = 300
	maxAnswer   = 200 // to a callback
	maxData     = 64  // bytes, of a button
)

// reply is something that the bot sent, or tried to.
type reply struct {
	method    string
	text      string // as the user would read it
	marked    string // with its markup
	buttons   []button
	message   object
	elsewhere bool // it went to another chat
	refused   *refusal
}

type button struct{ label, data string }

// newReply reads only the arguments that the method shows: Telegram ignores a text that is given to sendPhoto.
func newReply(method string, p params) reply {
	r := reply{method: method}
	const longCaption = "message caption is too long"
	switch {
	case method == "answercallbackquery":
		r.read(p["text"], "", maxAnswer, "MESSAGE_TOO_LONG")
		return r
	case p["rich_message"] != "" && among("sendRichMessage editMessageText editEphemeralMessageText", method):
		r.readRich("", gjson.Parse(p["rich_message"]))
	case among("sendMessage editMessageText editEphemeralMessageText", method):
		if r.read(p["text"], p["parse_mode"], maxText, "message is too long"); strings.TrimSpace(r.text) == "" {
			r.refuse("message text is empty")
		}
	case method == "sendpoll":
		r.read(p["question"], p["question_parse_mode"], maxQuestion, "poll question is too long")
	case among("sendMediaGroup editMessageMedia editEphemeralMessageMedia", method):
		for _, item := range gjson.Parse(p["media"]).Array() {
			r.read(item.Get("caption").Str, item.Get("parse_mode").Str, maxCaption, longCaption)
		}
	default:
		r.read(p["caption"], p["parse_mode"], maxCaption, longCaption)
	}
	r.readButtons(gjson.Parse(p["reply_markup"]))
	return r
}

// read adds a text to the reply.
func (r *reply) read(marked, mode string, limit int, tooLong string) {
	text, err := markup.Plain(marked, mode)
	if err != nil {
		text = marked
		r.refuse(err.Error())
	} else if length(strings.TrimSpace(text)) > limit {
		r.refuse(tooLong)
	}
	r.text, r.marked = strings.TrimSpace(r.text+"\n"+text), r.marked+"\n"+marked
}

// readRich adds the texts of a rich message, at any depth and as they are written.
func (r *reply) readRich(key string, part gjson.Result) {
	if part.Type == gjson.JSON {
		part.ForEach(func(name, inner gjson.Result) bool {
			r.readRich(cmp.Or(name.Str, key), inner)
			return true
		})
	} else if key == "text" || key == "html" || key == "markdown" {
		r.read(part.Str, "", maxBody, "message is too long")
	}
}

func (r *reply) readButtons(keys gjson.Result) {
	for _, b := range keys.Get("inline_keyboard|@flatten").Array() {
		data := b.Get("callback_data").String()
		if len(data) > maxData {
			r.refuse("BUTTON_DATA_INVALID")
		} else if len(b.Map()) == 1 || len(b.Map()) == 2 && b.Get("callback_data").Exists() && data == "" {
			r.refuse("can't parse inline keyboard button: Text buttons are unallowed in the inline keyboard")
		}
		r.buttons = append(r.buttons, button{b.Get("text").String(), data})
	}
	for _, b := range keys.Get("keyboard|@flatten").Array() {
		r.buttons = append(r.buttons, button{label: cmp.Or(b.Get("text").Str, b.Str)})
	}
}

// refuse marks a bad request. The first reason stands.
func (r *reply) refuse(why string) {
	r.refused = cmp.Or(r.refused, &refusal{http.StatusBadRequest, why})
}

// shown says whether the user gets to see it.
func (r reply) shown() bool { return !r.elsewhere && r.refused == nil }

func (r reply) holds(step suite.Step) bool {
	return step.In(r.text) || step.In(r.marked) || slices.ContainsFunc(r.buttons, func(b button) bool { return step.In(b.label) })
}

// button finds one that sends a callback, by its data or else its label.
func (r reply) button(name string) (button, bool) {
	at := slices.IndexFunc(r.buttons, func(b button) bool { return b.data == name })
	if at < 0 {
		at = slices.IndexFunc(r.buttons, func(b button) bool { return b.data != "" && suite.Fold(b.label) == suite.Fold(name) })
	}
	if at < 0 || r.refused != nil {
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
	case r.refused != nil:
		return fmt.Sprintf("the bot was refused (%d %s): %s", r.refused.code, r.refused, text)
	case r.elsewhere:
		return "the bot, to another chat: " + text
	}
	return "the bot: " + text
}
