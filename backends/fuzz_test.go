package backends

import (
	"encoding/json"
	"strings"
	"testing"
)

func FuzzUnwrap(f *testing.F) {
	f.Add("<think>{}</think>Here is my review:\n```json\n{\"a\":1}\n```\nDone.")
	f.Add("a thought\n</think>\n{} {}")
	f.Fuzz(func(t *testing.T, text string) {
		got := Unwrap(text)
		if got != text && (!json.Valid([]byte(got)) || !strings.Contains(text, got) || Unwrap(got) != got) {
			t.Errorf("made %q of it", got)
		}
	})
}

func FuzzStatedWait(f *testing.F) {
	f.Add("try again in 7m12.5s")
	f.Add("resets in 200000 days 2500000 hours")
	f.Fuzz(func(t *testing.T, message string) {
		if wait := StatedWait(message); wait < 0 {
			t.Errorf("wait %v", wait)
		}
	})
}
