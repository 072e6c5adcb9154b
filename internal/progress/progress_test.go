package progress

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"
	"unicode/utf8"

	"gitreview/internal/board"
)

func play(w io.Writer, live bool) {
	d := New(w, live)
	seat := func(chair int, model string, kind board.EventKind, text string) {
		d.Event(board.Event{Kind: kind, Chair: chair, Role: "security", Model: model, Purpose: "review", Text: text, Typical: 45 * time.Second})
	}
	d.Event(board.Event{Kind: board.Sending, Model: "a", Text: "Acme (billed)"})
	d.Event(board.Event{Kind: board.Logging, Text: "/state/run"})
	seat(1, "a", board.Asking, "")
	seat(1, "a", board.Retrying, "500\x1b]0;title\x07\nagain")
	seat(1, "a", board.Asking, "")
	seat(1, "a", board.Failed, "500")
	d.Notice("security: b takes over from a")
	seat(2, "b", board.Asking, "")
	time.Sleep(65 * time.Second)
	seat(2, "b", board.Answered, "")
	time.Sleep(65 * time.Second)
	d.Close()
	d.Close()
	d.Notice("too late")
}

func TestPlainLines(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		play(&out, false)
		lines := strings.Split(strings.TrimSpace(out.String()), "\n")
		want := []string{
			"a: sending to Acme (billed)", "transcripts: /state/run", "security (a): asking, usually 45s", "security (a): 500",
			"security (a): failed: 500", "security: b takes over from a", "security (b): asking",
			"still running after 1m00s: security (b) asking", "security (b): answered in 1m05s",
		}
		if len(lines) != len(want) || strings.ContainsAny(out.String(), "\x1b\x07\r") {
			t.Fatalf("output:\n%s", &out)
		}
		for i := range want {
			if !strings.HasPrefix(lines[i], want[i]) {
				t.Errorf("line %d = %q, want %q", i, lines[i], want[i])
			}
		}
	})
}

func TestLiveLeavesTheTerminalInOrder(t *testing.T) {
	t.Setenv("NO_COLOR", "1")
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		play(&out, true)
		text := out.String()
		if !strings.HasSuffix(text, "\x1b[?7h\x1b[?25h\r\n") || strings.Contains(text, "\x1b[0m") || strings.Contains(text, "\x1b]") {
			t.Errorf("output ends %q", text[len(text)-200:])
		}
		if last := text[strings.LastIndex(text, "\x1b[?25l"):]; !strings.Contains(last, "✓ security  b  answered    1m05s") {
			t.Errorf("last frame = %q", last)
		}
	})
}

func TestTheTableFitsAnyScreen(t *testing.T) {
	var rows []*row
	for i := range 30 {
		e := board.Event{Kind: board.Answered, Role: "correctness", Model: "openrouter:" + strings.Repeat("é", 2*i), Purpose: "validate"}
		rows = append(rows, &row{Event: e, began: time.Now(), ended: time.Now()})
	}
	rows[29].Kind, rows[29].ended, rows[29].Typical = board.Asking, time.Time{}, time.Minute
	for width := 4; width <= 140; width++ {
		for _, height := range []int{3, 10, 31, 50} {
			lines := table(rows, width, height, false)
			if len(lines) >= height {
				t.Fatalf("%d lines on a screen of %d", len(lines), height)
			}
			for _, line := range lines {
				if utf8.RuneCountInString(line) >= width {
					t.Fatalf("%q is wider than %d", line, width)
				}
			}
			if text := strings.Join(lines, "\n"); width >= 30 && !strings.Contains(text, "asking") {
				t.Fatalf("at %dx%d the seat at work is hidden:\n%s", width, height, text)
			}
		}
	}
}

func TestMenuKeys(t *testing.T) {
	for keys, want := range map[string]string{
		"\r": "0", "3": "2", "9x2": "1", "\x1b[B\x1b[B\x1b[A\r": "1", "\x1bOA\n": "2", "jjj\r": "0", "\x1b[3~\x1b[1;2C\r": "0",
		"q": "quit", "\x03": "quit",
	} {
		chosen, err := menu(t.Context(), strings.NewReader(keys), io.Discard, "Review what?", []string{"a", "b", "c"})
		got := fmt.Sprint(chosen)
		if errors.Is(err, ErrQuit) {
			got = "quit"
		} else if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%q chose %s, want %s", keys, got, want)
		}
	}
}

func TestEscapeAloneQuits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		silent, w := io.Pipe()
		defer w.Close()
		if _, err := readKey(t.Context(), io.MultiReader(strings.NewReader("\x1b"), silent)); !errors.Is(err, ErrQuit) {
			t.Errorf("error = %v", err)
		}
	})
}
