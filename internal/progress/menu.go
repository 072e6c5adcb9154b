package progress

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"gitreview/internal/fault"
	"gitreview/internal/render"
)

// ErrQuit is the error of a menu or prompt that the user left.
var ErrQuit = fault.Usage.Errorf("nothing was chosen, so nothing was sent")

// Menu lets the user pick a choice on a terminal, with the arrow keys and Enter or with its digit, and returns its index.
// q, Escape and Ctrl-C give ErrQuit.
func Menu(ctx context.Context, in *os.File, out io.Writer, title string, choices []string) (chosen int, err error) {
	err = raw(in, func() error {
		chosen, err = menu(ctx, in, out, title, choices)
		return err
	})
	return chosen, err
}

// Prompt reads one line on a terminal, with line editing. Ctrl-C and Ctrl-D give ErrQuit.
func Prompt(ctx context.Context, in *os.File, out io.Writer, label string) (line string, err error) {
	err = raw(in, func() error {
		editor := term.NewTerminal(keyboard{ctx, in, out}, strings.TrimRight(render.Line(label), " ")+" ")
		_ = editor.SetSize(size(out)) // fails only as the read below will
		if line, err = editor.ReadLine(); err != nil {
			_, _ = io.WriteString(out, "\r\n")
		}
		return err
	})
	return strings.TrimSpace(line), err
}

func raw(in *os.File, use func() error) error {
	state, err := term.MakeRaw(int(in.Fd()))
	if err != nil {
		return fault.Usage.Errorf("cannot read keys from standard input: %w; give the choice as a flag", err)
	}
	defer func() { _ = term.Restore(int(in.Fd()), state) }() // fails only if the terminal has gone
	if err = use(); errors.Is(err, io.EOF) {
		return ErrQuit
	}
	return err
}

func menu(ctx context.Context, in io.Reader, out io.Writer, title string, choices []string) (int, error) {
	at, drawn := 0, 0
	choose := func(i int) (int, error) {
		repaint(out, drawn, "", []string{render.Line(title + " " + choices[i])})
		return i, nil
	}
	for {
		width, height := size(out)
		drawn = repaint(out, drawn, "", menuLines(title, choices, at, width, height))
		key, err := readKey(ctx, in)
		switch {
		case err != nil:
			repaint(out, drawn, "", nil)
			return 0, err
		case key == '\r' || key == '\n':
			return choose(at)
		case key >= '1' && key <= '9' && int(key-'1') < len(choices):
			return choose(int(key - '1'))
		case key == 'k':
			at = (at + len(choices) - 1) % len(choices)
		case key == 'j':
			at = (at + 1) % len(choices)
		}
	}
}

// menuLines scrolls the choices on a screen too short for them.
func menuLines(title string, choices []string, at, width, height int) []string {
	fit := func(text string) string { return render.Clip(render.Line(text), max(width-3, 1)) }
	room := max(height-3, 1)
	lines := []string{fit(title)}
	first := max(at-room+1, 0)
	for i := first; i < min(first+room, len(choices)); i++ {
		line := fit(fmt.Sprintf("%d. %s", i+1, choices[i]))
		if i == at {
			lines = append(lines, paint("> "+line, cyan, coloured()))
		} else {
			lines = append(lines, "  "+line)
		}
	}
	return append(lines, paint(fit("arrows and Enter, or a digit; q quits"), faint, coloured()))
}

const (
	ctrlC  = 3
	ctrlD  = 4
	escape = 27

	escapeWait = 200 * time.Millisecond // an arrow's other bytes come sooner than this
)

// readKey returns a key, with the up and down arrows as k and j, and ErrQuit for the ways to leave.
func readKey(ctx context.Context, in io.Reader) (byte, error) {
	key, err := readByte(ctx, in)
	switch {
	case err != nil:
		return 0, err
	case key == 'q' || key == 'Q' || key == ctrlC || key == ctrlD:
		return 0, ErrQuit
	case key != escape:
		return key, nil
	}
	ctx, cancel := context.WithTimeoutCause(ctx, escapeWait, ErrQuit)
	defer cancel()
	// The whole sequence is read, or a digit inside it would choose.
	key, err = readByte(ctx, in)
	for more := key == '[' || key == 'O'; more && err == nil; more = key < '@' {
		key, err = readByte(ctx, in)
	}
	return map[byte]byte{'A': 'k', 'B': 'j'}[key], err
}

// readByte takes a single byte, so that what is typed ahead is left for the next reader.
func readByte(ctx context.Context, in io.Reader) (byte, error) {
	var b [1]byte
	done := make(chan error, 1)
	go func() {
		_, err := io.ReadFull(in, b[:])
		done <- err
	}()
	select {
	case err := <-done:
		return b[0], err
	case <-ctx.Done():
		return 0, context.Cause(ctx)
	}
}

// keyboard is a terminal whose reads end with a context.
type keyboard struct {
	ctx context.Context
	in  io.Reader
	io.Writer
}

func (k keyboard) Read(p []byte) (n int, err error) {
	if p[0], err = readByte(k.ctx, k.in); err != nil {
		return 0, err
	}
	return 1, nil
}
