package agent

import (
	"testing"
	"time"
	_ "time/tzdata"

	"gitreview/backends"
)

func TestClassify(t *testing.T) {
	for message, want := range map[string]backends.FailureKind{
		"exceeded retry limit, last status: 429 Too Many Requests":           backends.Transient,
		"We’re currently experiencing high demand":                           backends.Transient,
		"stream disconnected before completion":                              backends.Transient,
		"You exceeded your current quota. Please retry in 31.2s.":            backends.Transient,
		"429 slow down, try again in 3 days":                                 backends.Quota,
		"You've hit your usage limit. Try again in 2 minutes.":               backends.Quota,
		"You have exhausted your daily quota on this model.":                 backends.Quota,
		"Not logged in · Please run /login":                                  backends.Auth,
		"unexpected status 403 Forbidden":                                    backends.Auth,
		"Codex ran out of room in the model's context window.":               backends.TooLong,
		"unexpected status 404 Not Found: no stream for model gpt-429":       backends.Unavailable,
		"the model m is not supported when using Codex with ChatGPT account": backends.Unavailable,
	} {
		if got := classify(0, message).Kind; got != want {
			t.Errorf("%q is %s; want %s", message, got, want)
		}
	}
}

func TestResetIn(t *testing.T) {
	now := time.Date(2026, time.December, 31, 12, 0, 30, 0, time.UTC)
	for message, want := range map[string]string{
		"Try again at 3:04 PM.": "Dec 31 15:04",
		"resets 9am":            "Jan 1 09:00",
		"resets 12pm":           "Dec 31 12:00",
		"hit your limit · resets 3pm (Asia/Tokyo)": "Jan 1 06:00",
		"try again at Jan 5th, 2027 3:04 PM":       "Jan 5 15:04",
		"resets Jan 2 at 1am":                      "Jan 2 01:00",
		"resets Jan 2, 1am":                        "Jan 2 01:00",
		"try again in 2 days 3 hours":              "Jan 2 15:00",
		"resets soon":                              "Dec 31 12:00",
	} {
		if got := now.Add(resetIn(message, now)).Format("Jan 2 15:04"); got != want {
			t.Errorf("%q: got %s; want %s", message, got, want)
		}
	}
}

func TestClamp(t *testing.T) {
	for wanted, want := range map[string]string{"minimal": "low", "medium": "low", "high": "high", "max": "high", "": ""} {
		if got := clamp(wanted, []string{"low", "high"}); got != want {
			t.Errorf("%q: got %q; want %q", wanted, got, want)
		}
	}
}
