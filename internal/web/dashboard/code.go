package dashboard

import (
	"bytes"
	"encoding/json"
	"html"
	"html/template"
	"strings"

	"gitreview/internal/highlight"
	"gitreview/internal/overview"
	"gitreview/internal/render"
	"gitreview/lenses"
)

// row is one line of a diff's table.
type row struct {
	Kind     string // hunk, add, del or same
	Old, New int    // line numbers; 0 for none
	Code     template.HTML
	Flagged  bool
	Findings []overview.Placed // to show under it
}

// table is a file's diff, with its findings under their lines.
type table struct {
	Rows []row
	Rest []overview.Placed // at no line that is shown
}

func rows(f overview.File) (t table) {
	before, after := highlight.Lines(string(f.OldPath()), f.Diff.Old), highlight.Lines(string(f.Path), f.Diff.New)
	left := f.Rows
	for _, h := range f.Hunks {
		if left == 0 {
			break
		}
		for _, e := range h.Edits {
			highlight.Words(before[e.Old:min(e.OldEnd, e.Old+left)], after[e.New:e.NewEnd])
		}
		if h.New > 0 {
			t.Rows = append(t.Rows, row{Kind: "hunk", Code: template.HTML(html.EscapeString(lenses.Enclosing(f.Diff.New[:h.New])))})
		}
		old := h.Old
		for r := range f.Diff.Rows(h) {
			if left == 0 {
				break
			}
			switch left--; r.Sign {
			case '-':
				old++
				t.Rows = append(t.Rows, row{Kind: "del", Old: old, Code: code(before[r.Index], f.CRLF)})
			case '+':
				t.Rows = append(t.Rows, row{Kind: "add", New: r.Index + 1, Code: code(after[r.Index], f.CRLF)})
			default:
				old++
				t.Rows = append(t.Rows, row{Kind: "same", Old: old, New: r.Index + 1, Code: code(after[r.Index], f.CRLF)})
			}
		}
	}
	for _, finding := range f.Findings {
		t.place(finding)
	}
	return t
}

// place puts a finding under the last of its lines that is shown.
func (t *table) place(f overview.Placed) {
	last := -1
	for i, r := range t.Rows {
		if r.New > 0 && r.New >= f.Start && r.New <= max(f.Start, f.End) {
			t.Rows[i].Flagged, last = true, i
		}
	}
	if last < 0 {
		t.Rest = append(t.Rest, f)
	} else {
		t.Rows[last].Findings = append(t.Rows[last].Findings, f)
	}
}

const longestLine = 2000 // bytes

func code(line highlight.Line, crlf bool) template.HTML {
	var ended bool
	if line.Text, ended = strings.CutSuffix(line.Text, "\n"); crlf {
		line.Text = strings.TrimSuffix(line.Text, "\r")
	}
	cut := max(0, len(line.Text)-longestLine)
	line.Text = line.Text[:len(line.Text)-cut]
	classes := []string{"", "comment", "string", "number", "keyword", "call"}
	var b strings.Builder
	for text, mark := range line.Runs {
		text = html.EscapeString(render.Text(text))
		if class := classes[mark&^highlight.Changed]; class != "" {
			text = `<span class="` + class + `">` + text + "</span>"
		}
		if mark&highlight.Changed != 0 {
			text = "<mark>" + text + "</mark>"
		}
		b.WriteString(text)
	}
	if cut > 0 {
		b.WriteString(`<em>` + render.Count(cut, "more byte") + ` not shown</em>`)
	} else if !ended {
		b.WriteString(`<em>no newline at the end</em>`)
	}
	return template.HTML(b.String())
}

// dedent takes the first line's indentation off every line that has it.
func dedent(code string) string {
	margin := code[:len(code)-len(strings.TrimLeft(code, " \t"))]
	return strings.ReplaceAll(code[len(margin):], "\n"+margin, "\n")
}

// indented lays out an answer that is JSON, and leaves any other as it is.
func indented(answer string) string {
	const mostNesting = 500 // indenting grows with the square of the depth
	var b bytes.Buffer
	if strings.Count(answer, "[")+strings.Count(answer, "{") > mostNesting || json.Indent(&b, []byte(answer), "", "  ") != nil {
		return answer
	}
	return b.String()
}
