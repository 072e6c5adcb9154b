//go:build external && unix

package progress

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"gitreview/internal/board"
)

const demoEnv = "PROGRESS_TEST_SEATS"

// TestMain doubles as the program in the terminal: a menu, a prompt, and a table that runs until Ctrl-C.
func TestMain(m *testing.M) {
	seats, err := strconv.Atoi(os.Getenv(demoEnv))
	if err != nil {
		os.Exit(m.Run())
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	chosen, err := Menu(ctx, os.Stdin, os.Stderr, "Review what?", []string{"staged", "uncommitted", "this branch"})
	line, promptErr := Prompt(ctx, os.Stdin, os.Stderr, "Instructions:")
	fmt.Printf("got %d %q %v %v\n", chosen, line, err, promptErr)

	d := New(os.Stderr, Live(os.Stderr))
	for i := range seats {
		e := board.Event{Kind: board.Asking, Chair: i + 1, Role: fmt.Sprint("consistency", i), Model: "openrouter:deepseek/deepseek-v4-flash-0731-preview"}
		d.Event(e)
		if e.Kind = board.Answered; i > 0 {
			d.Event(e)
		}
	}
	d.Notice("a notice " + strings.Repeat("that wraps ", 8))
	<-ctx.Done()
	d.Close()
	fmt.Println("closed")
	_, _ = fmt.Scanln()
}

func TestInARealTerminal(t *testing.T) {
	for _, screen := range []struct{ width, height, seats int }{{80, 24, 3}, {40, 10, 30}} {
		socket := filepath.Join(t.TempDir(), "s")
		tmux := func(args ...string) string {
			out, err := exec.Command("tmux", append([]string{"-u", "-f", os.DevNull, "-S", socket}, args...)...).CombinedOutput()
			if err != nil {
				t.Fatalf("tmux %s: %v: %s", args[0], err, out)
			}
			return string(out)
		}
		await := func(want string) (text string) {
			for range 500 {
				if text = tmux("capture-pane", "-p", "-S", "-"); strings.Contains(text, want) {
					return text
				}
				time.Sleep(20 * time.Millisecond)
			}
			t.Fatalf("never saw %q in:\n%s", want, text)
			return ""
		}
		tmux("new-session", "-d", "-x", strconv.Itoa(screen.width), "-y", strconv.Itoa(screen.height), "env", fmt.Sprint(demoEnv, "=", screen.seats), os.Args[0])
		t.Cleanup(func() { tmux("kill-server") })

		await("> 1. staged")
		tmux("send-keys", "Down", "Down", "Up")
		await("> 2. uncommitted")
		tmux("send-keys", "Enter")
		await("Instructions:")
		tmux("send-keys", "locksx", "BSpace", "Enter")
		await(`got 1 "locks" <nil> <nil>`)
		await("a notice")
		tmux("send-keys", "C-c")
		text := await("closed")
		t.Log("\n" + text)

		rows := min(screen.seats, screen.height-2)
		if strings.Count(text, "✓") != rows-1 || strings.Count(text, "stopped") != 1 || strings.Count(text, "a notice") != 1 || strings.Contains(text, "asking") {
			t.Errorf("frames were left behind, or rows lost:\n%s", text)
		}
		if modes := tmux("display-message", "-p", "#{cursor_flag}#{wrap_flag}"); modes != "11\n" {
			t.Errorf("cursor and wrapping = %q", modes)
		}
	}
}
