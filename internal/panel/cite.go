package panel

import (
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"gitreview/gate"
	"gitreview/internal/change"
	"gitreview/internal/checks"
)

// Citation is a seat's evidence, and what became of it when it was checked.
type Citation struct {
	File      string `json:"file"`
	LineStart int    `json:"line_start"`
	LineEnd   int    `json:"line_end"`
	Quote     string `json:"quote"`
	Verified  bool   `json:"verified"`
	Removed   bool   `json:"removed,omitempty"` // the quote is of code that the change removes, and is not at those lines
	Problem   string `json:"problem,omitempty"`
}

// questionFile is the name under which the question itself is cited, where there is no code.
const questionFile = "question"

// leastQuote is how long a quote must be, unless it is a whole line. A shorter one would be found anywhere.
const leastQuote = 8

// verify checks citations, and says whether any holds.
func (r *run) verify(citations []Citation) (some bool) {
	for i := range citations {
		c := &citations[i]
		c.File = strings.TrimSpace(c.File)
		if r.snapshot != "" {
			c.File = strings.TrimPrefix(c.File, r.snapshot+string(filepath.Separator))
		}
		c.File, c.LineEnd = path.Clean(filepath.ToSlash(c.File)), max(c.LineStart, c.LineEnd)
		c.Removed, c.Problem = r.locate(*c)
		c.Verified = c.Problem == ""
		some = some || c.Verified
	}
	return some
}

// locate finds a citation's quote, or says why it does not hold. It must be at its lines, in the snapshot or in the
// diff; or be gone: among the lines that the diff removes from its file, which have no numbers.
func (r *run) locate(c Citation) (gone bool, problem string) {
	lines, exists := r.lines(c.File)
	var cited, numbered, removed []string
	if c.LineStart >= 1 && c.LineEnd <= len(lines) {
		cited = lines[c.LineStart-1 : c.LineEnd]
	}
	if i := slices.IndexFunc(r.Ground.Sections, func(s section) bool { return s.Name == c.File }); i >= 0 {
		exists = true
		numbered, removed = rows(r.Ground.Sections[i].Text, c.LineStart, c.LineEnd)
	}
	switch {
	case quotes(cited, c.Quote) || quotes(numbered, c.Quote):
		return false, ""
	case quotes(removed, c.Quote):
		return true, ""
	case !exists:
		return false, "no such file"
	case cited == nil && numbered == nil:
		return false, "no such lines"
	}
	return false, "the quote is not at those lines"
}

// lines returns a file of the snapshot, masked as a quote of it is.
func (r *run) lines(name string) (lines []string, exists bool) {
	if r.snapshot == "" {
		if r.Ground.Change != "" || name != questionFile {
			return nil, false
		}
		return change.Lines(r.Topic), true
	}
	f, err := os.OpenInRoot(r.snapshot, filepath.FromSlash(name))
	if err != nil {
		return nil, false
	}
	defer f.Close()
	text, err := io.ReadAll(io.LimitReader(f, gate.MaxText))
	return change.Lines(checks.Mask(name, string(text))), err == nil
}

// rows returns the lines start to end of the new file if a section shows them all, and the lines that it removes.
func rows(diff string, start, end int) (numbered, removed []string) {
	for row := range strings.Lines(diff) {
		number, code, _ := strings.Cut(row, " ")
		if n, err := strconv.Atoi(number); err == nil && n >= start && n <= end {
			numbered = append(numbered, code[1:])
		} else if strings.HasPrefix(row, " -") {
			removed = append(removed, code[1:])
		}
	}
	if len(numbered) != end-start+1 {
		numbered = nil
	}
	return numbered, removed
}

// quotes says whether lines hold a quote, whatever its spacing.
func quotes(lines []string, quote string) bool {
	even := func(s string) string { return strings.Join(strings.Fields(s), " ") }
	if quote = even(quote); len(quote) < leastQuote {
		return quote != "" && slices.ContainsFunc(lines, func(line string) bool { return even(line) == quote })
	}
	text := strings.Join(lines, "") // an answer is masked as prose, which hides more than masking code does
	return strings.Contains(even(text), quote) || strings.Contains(even(checks.Mask("", text)), quote)
}
