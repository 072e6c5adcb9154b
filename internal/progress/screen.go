package progress

import (
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"
)

// ANSI colours.
const (
	faint  = 2
	red    = 31
	green  = 32
	yellow = 33
	cyan   = 36
)

// Live says whether w is a terminal on which lines can be redrawn.
func Live(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb" && enableANSI(f)
}

func size(w io.Writer) (width, height int) {
	if f, ok := w.(*os.File); ok {
		if width, height, err := term.GetSize(int(f.Fd())); err == nil && width > 0 && height > 0 {
			return width, height
		}
	}
	return 80, 24
}

func coloured() bool { return os.Getenv("NO_COLOR") == "" }

func paint(text string, code int, colour bool) string {
	if !colour {
		return text
	}
	return fmt.Sprintf("\x1b[%dm%s\x1b[0m", code, text)
}

// repaint replaces the lines drawn last time with text that stays and lines that will be replaced in turn, and counts those.
// Cursor and wrapping are off only within one write, so the terminal is left in order however the process ends.
func repaint(w io.Writer, drawn int, above string, lines []string) int {
	if drawn == 0 && len(lines) == 0 {
		_, _ = io.WriteString(w, above)
		return 0
	}
	var frame strings.Builder
	frame.WriteString("\x1b[?25l\r")
	if drawn > 0 {
		fmt.Fprintf(&frame, "\x1b[%dA", drawn)
	}
	if above != "" {
		frame.WriteString("\x1b[2K" + strings.ReplaceAll(strings.TrimSuffix(above, "\n"), "\n", "\x1b[K\r\n") + "\x1b[J\r\n")
	}
	frame.WriteString("\x1b[?7l") // a wide character must not add a line that we did not count
	for _, line := range lines {
		frame.WriteString("\x1b[2K" + line + "\r\n")
	}
	frame.WriteString("\x1b[J\x1b[?7h\x1b[?25h")
	_, _ = io.WriteString(w, frame.String())
	return len(lines)
}
