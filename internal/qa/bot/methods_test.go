package bot

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestCallsAreAnsweredAsTelegramWould(t *testing.T) {
	x := func(n int) string { return strings.Repeat("x", n) }
	keys := func(button string) string { return `"text":"a","reply_markup":{"inline_keyboard":[[` + button + `]]}` }
	for _, c := range []struct {
		method, args string
		code         int
		answer       string
		shown        string // the reply, as the proof has it
	}{
		{"SENDMESSAGE", `"text":"a"`, 200, `"text":"a"`, `the bot: "a"`},
		{"sendMesage", `"text":"a"`, 404, "Not Found", ""},
		{"sendMessages", `"text":"a"`, 404, "Not Found", ""},
		{"setMyComands", `"a":1`, 404, "Not Found", ""},
		{"setMyCommands", `"a":1`, 200, "true", ""},
		{"sendMessageDraft", `"text":"a"`, 200, "true", ""},
		{"sendChatAction", `"action":"typing"`, 200, "true", ""},
		{"sendPhoto", `"text":"a"`, 200, "", `the bot: (sendphoto) ""`},
		{"sendRichMessage", `"rich_message":{"blocks":[{"text":"a"},{"text":"b"}]}`, 200, "", "the bot: (sendrichmessage) \"a\nb\""},
		{"sendMessage", `"text":"1.50","parse_mode":"MarkdownV2"`, 400, "Bad Request: can't parse entities", ""},
		{"sendMessage", `"text":"<b></b>","parse_mode":"HTML"`, 400, "text is empty", ""},
		{"sendMessage", `"text":"<b>` + x(maxText) + `</b>","parse_mode":"HTML"`, 200, "", `the bot: "` + x(maxText) + `"`},
		{"sendMessage", `"text":"` + x(maxText+1) + `"`, 400, "message is too long", ""},
		{"sendPhoto", `"caption":"` + x(maxCaption+1) + `"`, 400, "caption is too long", ""},
		{"sendMediaGroup", `"media":[{"caption":"a"},{"caption":"<p>","parse_mode":"HTML"}]`, 400, "can't parse entities", ""},
		{"editMessageMedia", `"media":{"caption":"*a*","parse_mode":"MarkdownV2"}`, 200, "", `the bot: (editmessagemedia) "a"`},
		{"answerCallbackQuery", `"text":"` + x(maxAnswer+1) + `"`, 400, "MESSAGE_TOO_LONG", ""},
		{"sendMessage", keys(`{"text":"b","callback_data":"` + x(maxData) + `"}`), 200, "", `the bot: "a" [b]`},
		{"sendMessage", keys(`{"text":"b","callback_data":"` + x(maxData-1) + `é"}`), 400, "BUTTON_DATA_INVALID", ""},
		{"sendMessage", keys(`{"text":"b"}`), 400, "Text buttons are unallowed", ""},
	} {
		f, answer := &fake{token: "t", user: 7}, httptest.NewRecorder()
		request := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/bott/"+c.method, strings.NewReader(`{"chat_id":7,`+c.args+`}`))
		request.Header.Set("Content-Type", "application/json")
		f.ServeHTTP(answer, request)
		var shown, proof string
		for _, r := range f.activity().replies {
			if proof = r.String(); r.shown() {
				shown = proof
			}
		}
		if answer.Code != c.code || !strings.Contains(answer.Body.String(), c.answer) || shown != c.shown || c.code != 200 && !strings.Contains(proof, c.answer) {
			t.Errorf("%s %.60s: %d %.200s, with the proof %.200q", c.method, c.args, answer.Code, answer.Body, proof)
		}
	}
}
