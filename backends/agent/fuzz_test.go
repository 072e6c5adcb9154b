package agent

import (
	"bytes"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"gitreview/backends"
)

// FuzzEvents gives each CLI's reader the same stream, in two writes.
func FuzzEvents(f *testing.F) {
	f.Add(`{"type":"stream_event","event":{"type":"message_start","message":{"usage":{"input_tokens":9}}}}
{"type":"stream_event","event":{"type":"message_delta","usage":{"output_tokens":1},"delta":{"stop_reason":"tool_use"}}}
{"type":"rate_limit_event","rate_limit_info":{"status":"rejected","resetsAt":1}}
{"type":"result","is_error":true,"api_error_status":429,"result":"no","structured_output":{}}`, uint(7))
	f.Add(`{"type":"item.completed","item":{"type":"agent_message","text":"{}"}}
{"type":"turn.completed","usage":{"input_tokens":3}}
{"type":"turn.failed","error":{"message":"status 401"}}`, uint(70))
	f.Add(`{"type":"message","role":"assistant","content":"a"}
{"type":"result","status":"success","stats":{"total_tokens":2,"models":{"m":{"total_tokens":1}}}}`, uint(0))
	f.Add(`{"type":"message_end","message":{"role":"assistant","stopReason":"stop","content":[{"type":"text","text":"a"}],"usage":{"input":1}}}
{"type":"text","part":{"text":"a"}}
{"type":"step_finish","part":{"reason":"stop","tokens":{"input":1}}}`, uint(1))
	f.Fuzz(func(t *testing.T, stream string, cut uint) {
		cut %= uint(len(stream) + 1)
		for _, d := range []dialect{claude(), codex(), gemini(), omp(), opencode(), pi()} {
			var out outcome
			var seen bytes.Buffer
			split := lines{max: maxEvent, partial: func() {}, each: func(line []byte) {
				seen.Write(line)
				if _ = d.read(&out, line); d.readLog != nil {
					_ = d.readLog(&out, line)
				}
			}}
			_, _ = split.Write([]byte(stream[:cut]))
			_, _ = split.Write([]byte(stream[cut:]))
			if split.flush(); seen.String() != stream {
				t.Fatalf("the lines make %q", &seen)
			}
			if out.finished && !strings.Contains(stream, "{") {
				t.Errorf("%s finished with no event", d.program)
			}
			oneOrTheOther(t, out.Answer, out.failure)
		}
	})
}

func FuzzExecAnswer(f *testing.F) {
	f.Add(`{"model":"m","usage":{"input_tokens":1},"findings":[]}`)
	f.Add(`{"error":{"code":429,"message":"resets Jan 5th, 2027 3:04 PM (Europe/Paris)\u001b[2J"}}`)
	f.Fuzz(func(t *testing.T, stdout string) {
		answer, failure := readAnswer(stdout)
		oneOrTheOther(t, answer, failure)
		if wait := resetIn(stdout, time.Now()); wait < 0 {
			t.Errorf("wait %v", wait)
		}
	})
}

// oneOrTheOther checks that a call ends in an answer, or in a failure that is fit to print.
func oneOrTheOther(t *testing.T, answer backends.Answer, failure *backends.Failure) {
	answer, err := conclude(answer, failure, backends.Request{Schema: []byte("{}")}, nil)
	if (err == nil) == (answer.Text == "") || failure != nil && err == nil {
		t.Errorf("answer %q, error %v", answer.Text, err)
	}
	if err != nil && (!utf8.ValidString(err.Error()) || strings.ContainsAny(err.Error(), "\n\r\x1b")) {
		t.Errorf("error %q", err)
	}
}
