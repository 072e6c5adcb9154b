package bot

import (
	"cmp"
	"io"
	"net/http"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/tidwall/gjson"
)

const (
	maxBody    = 50 << 20 // Telegram's own limit on a file
	maxReplies = 10000
)

// params are a call's arguments, however they were sent. One that is not a string is in JSON.
type params map[string]string

func readParams(r *http.Request) params {
	p := params{}
	r.Body = http.MaxBytesReader(nil, r.Body, maxBody)
	if strings.Contains(r.Header.Get("Content-Type"), "json") {
		body, _ := io.ReadAll(r.Body)
		for name, value := range gjson.ParseBytes(body).Map() {
			p[name] = value.String()
		}
	}
	_ = r.ParseMultipartForm(maxBody) // it reads the query and a plain form too
	for name := range r.Form {
		p[name] = r.Form.Get(name)
	}
	return p
}

func (p params) number(name string) int64 {
	n, _ := strconv.ParseFloat(p[name], 64)
	return int64(n)
}

// length counts as Telegram does.
func length(text string) int { return len(utf16.Encode([]rune(text))) }

// act answers any method but getUpdates. One of the API that the fake has no part in succeeds.
func (f *fake) act(method string, p params) (any, *refusal) {
	switch method {
	case "getme":
		return me(), nil
	case "getchat":
		return chat(p.number("chat_id")), nil
	case "getmycommands":
		return []object{}, nil
	case "getwebhookinfo":
		return object{"url": "", "has_custom_certificate": false, "pending_update_count": len(f.pending)}, nil
	case "setwebhook":
		f.seen.webhook = p["url"] != ""
	case "answercallbackquery":
		if p["text"] != "" {
			return true, f.keep(newReply(method, p))
		}
	}
	switch {
	case among(posting, method):
		return f.post(method, p)
	case among(others, method):
		return true, nil
	}
	return nil, f.keep(reply{method: method, text: p["text"], refused: &refusal{http.StatusNotFound, "method not found"}})
}

// post takes a message from the bot, and refuses one that Telegram would.
func (f *fake) post(method string, p params) (any, *refusal) {
	r := newReply(method, p)
	if r.elsewhere = p.number("chat_id") != f.user; p["chat_id"] == "" {
		r.refuse("chat_id is empty")
	}
	r.message = f.message(me(), p.number("chat_id"), r.text)
	r.message["message_id"] = cmp.Or(p.number("message_id"), int64(f.lastID))
	if markup := gjson.Parse(p["reply_markup"]); markup.Get("inline_keyboard").IsArray() {
		r.message["reply_markup"] = markup.Value()
	}
	if among("sendMediaGroup copyMessages forwardMessages", method) {
		return []object{r.message}, f.keep(r)
	}
	return r.message, f.keep(r)
}

// keep notes a reply, and returns why it is refused, if it is.
func (f *fake) keep(r reply) *refusal {
	if len(f.seen.replies) < maxReplies {
		f.seen.replies = append(f.seen.replies, r)
	}
	return r.refused
}
