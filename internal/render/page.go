package render

import (
	"fmt"
	"io"
	"os"
	"reflect"
	"strings"
	"text/tabwriter"
	"unicode/utf8"

	"github.com/fatih/color"
	"github.com/mattn/go-isatty"
	"golang.org/x/term"
)

// Page gathers text for a person. Whatever is formatted into it is made inert, unless the page itself styled it.
type Page struct {
	text   strings.Builder
	color  bool
	width  int // 0: do not wrap
	screen int // the terminal's whole width, for columns
}

// IsTerminal says whether a stream is a terminal.
func IsTerminal(stream any) bool {
	f, ok := stream.(*os.File)
	return ok && (isatty.IsTerminal(f.Fd()) || isatty.IsCygwinTerminal(f.Fd()))
}

// NewPage returns a page fit for a stream: coloured and wrapped only on a terminal.
func NewPage(w io.Writer) *Page {
	p := &Page{}
	if IsTerminal(w) {
		p.color = os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
		width, _, _ := term.GetSize(int(w.(*os.File).Fd()))
		p.width, p.screen = min(width, 110), width
	}
	return p
}

func (p *Page) String() string { return p.text.String() }

// Styled is text that is already inert, and may hold colour.
type Styled string

// Style is a look, named for its meaning.
type Style []color.Attribute

// The styles.
var (
	Plain  = Style{}
	Strong = Style{color.Bold}
	Faint  = Style{color.Faint}
	Good   = Style{color.Bold, color.FgGreen}
	Bad    = Style{color.Bold, color.FgRed}
	Warn   = Style{color.Bold, color.FgYellow}
	Code   = Style{color.FgCyan}
)

// In formats text in a style.
func (p *Page) In(style Style, format string, args ...any) Styled {
	safe := make([]any, len(args))
	for i, arg := range args {
		if _, styled := arg.(Styled); styled {
			safe[i] = arg
		} else if err, ok := arg.(error); ok {
			safe[i] = Line(err.Error())
		} else if v := reflect.ValueOf(arg); v.Kind() == reflect.String {
			safe[i] = Line(v.String())
		} else {
			safe[i] = arg
		}
	}
	text := fmt.Sprintf(format, safe...)
	if !p.color || len(style) == 0 {
		return Styled(text)
	}
	c := color.New(style...)
	c.EnableColor()
	return Styled(c.Sprint(text))
}

// Line adds one line.
func (p *Page) Line(format string, args ...any) {
	p.text.WriteString(strings.TrimRight(string(p.In(Plain, format, args...)), " ") + "\n")
}

// Fits says whether a line of so many characters stays on one row.
func (p *Page) Fits(length int) bool { return p.width == 0 || length <= p.width }

// Gap ends a paragraph, unless none has begun.
func (p *Page) Gap() {
	if text := p.text.String(); text != "" && !strings.HasSuffix(text, "\n\n") {
		p.text.WriteByte('\n')
	}
}

// Prose adds foreign text, wrapped, with every line indented so that none can pass for the page's own.
// The label leads its first line.
func (p *Page) Prose(indent int, style Style, label, text string) {
	lead := p.In(Strong, "%s", label)
	if label == "" {
		lead = ""
	}
	for line := range strings.SplitSeq(strings.TrimSpace(Text(text)), "\n") {
		for _, row := range Wrap(strings.ReplaceAll(line, "\t", "    "), p.width-indent-utf8.RuneCountInString(label)-1) {
			p.Line("%*s%s%s", indent, "", lead, p.In(style, "%s", row))
			lead = Styled(strings.Repeat(" ", utf8.RuneCountInString(label)))
		}
	}
}

// Wrap breaks a line at spaces. A word is never broken, and a width under 20 is no limit.
func Wrap(line string, width int) (rows []string) {
	for width >= 20 && utf8.RuneCountInString(line) > width {
		cut := strings.LastIndexByte(string([]rune(line)[:width+1]), ' ')
		if cut <= len(line)-len(strings.TrimLeft(line, " ")) {
			break
		}
		rows, line = append(rows, line[:cut]), line[cut+1:]
	}
	return append(rows, line)
}

// Table adds aligned columns. The first row is the heading.
func (p *Page) Table(rows [][]string) {
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = Line(cell)
		}
		_, _ = fmt.Fprintln(columns, strings.Join(cells, "\t"))
	}
	_ = columns.Flush()
	style := Faint
	for line := range strings.Lines(text.String()) {
		p.Line("%s", p.In(style, "%s", strings.TrimRight(line, " \n")))
		style = Plain
	}
}
