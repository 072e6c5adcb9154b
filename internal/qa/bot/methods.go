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
	maxText    = 4096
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

// act answers any method but getUpdates. One that it does not know succeeds.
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
			f.keep(reply{method: method, text: p["text"]})
		}
	case "sendchataction":
	default:
		for _, prefix := range []string{"send", "editmessage", "copymessage", "forwardmessage"} {
			if strings.HasPrefix(method, prefix) {
				return f.post(method, p)
			}
		}
	}
	return true, nil
}

// post takes a message from the bot, and refuses one that Telegram would.
func (f *fake) post(method string, p params) (any, *refusal) {
	r := newReply(method, p)
	r.elsewhere = p.number("chat_id") != f.user
	switch textual := method == "sendmessage" || method == "editmessagetext"; {
	case p["chat_id"] == "":
		r.refused = "chat_id is empty"
	case textual && strings.TrimSpace(r.text) == "":
		r.refused = "message text is empty"
	case textual && length(r.text) > maxText:
		r.refused = "message is too long"
	}
	r.message = f.message(me(), p.number("chat_id"), r.text)
	r.message["message_id"] = cmp.Or(p.number("message_id"), int64(f.lastID))
	if markup := gjson.Parse(p["reply_markup"]); markup.Get("inline_keyboard").IsArray() {
		r.message["reply_markup"] = markup.Value()
	}
	switch f.keep(r); {
	case r.refused != "":
		return nil, &refusal{http.StatusBadRequest, r.refused}
	case method == "sendmediagroup":
		return []object{r.message}, nil
	}
	return r.message, nil
}

func (f *fake) keep(r reply) {
	if len(f.seen.replies) < maxReplies {
		f.seen.replies = append(f.seen.replies, r)
	}
}
