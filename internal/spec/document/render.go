package document

import (
	"fmt"
	"html"
	"sort"
	"strconv"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	gfm "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"

	"gitreview/internal/render"
)

// builder writes a document's HTML and text side by side. It stands in for goldmark's renderer, which keeps no positions.
type builder struct {
	doc        *Document
	source     []byte
	newlines   []int
	html, text strings.Builder
	line, unit int
	slugs      map[string]int
	inLink     bool
}

func build(source string) *Document {
	b := &builder{doc: &Document{}, source: []byte(source), line: 1, slugs: map[string]int{}}
	for i, c := range b.source {
		if c == '\n' {
			b.newlines = append(b.newlines, i)
		}
	}
	b.frontMatter(source)
	root := parser.New(parser.WithExtensions(extension.NewGFMParser(), extension.NewFootnoteParser())).Parse(b.source)
	if len(source) < longSource {
		b.children(root)
	} else {
		b.parts(root)
	}
	b.doc.HTML, b.doc.Text = b.html.String(), b.text.String()
	return b.doc
}

// frontMatter shows a leading YAML block as it is, and blanks it out so that the parser does not take it for a heading.
func (b *builder) frontMatter(source string) {
	rest, opens := strings.CutPrefix(source, "---\n")
	matter, _, closes := strings.Cut(rest, "\n---\n")
	if first, _, _ := strings.Cut(matter, "\n"); !opens || !closes || !strings.Contains(first, ":") {
		return
	}
	b.line = 2
	b.verbatim("matter", matter+"\n")
	for i := range len("---\n" + matter + "\n---") {
		if b.source[i] != '\n' {
			b.source[i] = ' '
		}
	}
}

// tag writes markup. Its values are escaped.
func (b *builder) tag(format string, values ...string) {
	escaped := make([]any, len(values))
	for i, v := range values {
		escaped[i] = html.EscapeString(v)
	}
	fmt.Fprintf(&b.html, format, escaped...)
}

// write writes text that comes from the current source line.
func (b *builder) write(s string) {
	s = render.Text(s)
	b.doc.runs = append(b.doc.runs, run{b.text.Len(), b.unit, b.line})
	b.unit += units(s)
	b.text.WriteString(s)
	b.html.WriteString(html.EscapeString(s))
}

// writeLines writes text that starts on the current source line, with each of its newlines as join.
func (b *builder) writeLines(s, join string) {
	for line := range strings.Lines(s) {
		if line, ended := strings.CutSuffix(line, "\n"); ended {
			b.write(line + join)
			b.line++
		} else {
			b.write(line)
		}
	}
}

// seek makes the line of a source position the current one.
func (b *builder) seek(position int) {
	if position >= 0 {
		b.line = sort.SearchInts(b.newlines, position) + 1
	}
}

func (b *builder) endBlock() {
	if s := b.text.String(); s != "" && !strings.HasSuffix(s, "\n") {
		b.write("\n")
	}
}

func (b *builder) children(n ast.Node) {
	for child := range n.Children() {
		b.seek(child.Pos())
		if _, isBlock := child.(ast.BlockNode); isBlock {
			b.block(child)
		} else {
			b.inline(child)
		}
	}
}

// wrap writes a node's children inside an element. The attributes are markup, as for tag.
func (b *builder) wrap(n ast.Node, element, attributes string, values ...string) {
	b.tag("<"+element+attributes+">", values...)
	b.children(n)
	b.tag("</" + element + ">")
}

func (b *builder) block(node ast.Node) {
	switch n := node.(type) {
	case *ast.Paragraph:
		b.paragraph(n)
	case *ast.Heading:
		b.heading(n)
	case *ast.ThematicBreak:
		b.tag("<hr>")
	case *ast.Blockquote:
		b.wrap(n, "blockquote", "")
	case *ast.CodeBlock:
		b.code("code", n.Value)
	case *ast.HTMLBlock:
		b.code("raw", n.Value)
	case *ast.List:
		class := map[bool]string{true: "tight", false: "loose"}[n.IsTight]
		if n.IsOrdered() {
			b.wrap(n, "ol", ` class="%s" start="%s"`, class, strconv.Itoa(n.Start))
		} else {
			b.wrap(n, "ul", ` class="%s"`, class)
		}
	case *ast.ListItem:
		b.wrap(n, "li", "")
	case *gfm.Table:
		b.tag(`<div class="table" tabindex="0">`)
		b.wrap(n, "table", "")
		b.tag("</div>")
	case *gfm.TableHeader:
		b.tag("<thead>")
		b.wrap(n, "tr", "")
		b.tag("</thead>")
	case *gfm.TableBody:
		b.wrap(n, "tbody", "")
	case *gfm.TableRow:
		b.wrap(n, "tr", "")
	case *gfm.TableCell:
		_, heads := n.Parent().(*gfm.TableHeader)
		b.wrap(n, map[bool]string{true: "th", false: "td"}[heads], ` class="%s"`, n.Alignment.String())
		if n.NextSibling() != nil {
			b.write("\t")
			return
		}
	case *gfm.FootnoteDefinition:
		b.wrap(n, "div", ` class="footnote" id="note:%[1]s" data-label="%[1]s"`, n.Label.Value(b.source))
	}
	b.endBlock()
}

func (b *builder) paragraph(n *ast.Paragraph) {
	b.tag("<p>")
	if status, isTask := extension.TaskStatusOf(n.Parent()); isTask && n.PreviousSibling() == nil {
		if status == extension.TaskStatusCompleted {
			b.tag(`<span class="task done" role="img" aria-label="Done"></span>`)
		} else {
			b.tag(`<span class="task" role="img" aria-label="To do"></span>`)
		}
	}
	b.children(n)
	b.tag("</p>")
}

// headingPrefix keeps a heading from taking the id of one of the page's own elements.
const headingPrefix = "md-"

// heading gives a heading the id that GitHub would, so that links within the file work.
func (b *builder) heading(n *ast.Heading) {
	title := b.plain(n)
	slug := strings.Map(func(r rune) rune {
		switch {
		case r == ' ' || r == '-':
			return '-'
		case r == '_' || unicode.In(r, unicode.L, unicode.N, unicode.M):
			return unicode.ToLower(r)
		}
		return -1
	}, title)
	if b.slugs[slug]++; b.slugs[slug] > 1 {
		slug += "-" + strconv.Itoa(b.slugs[slug]-1)
	}
	b.doc.headings = append(b.doc.headings, heading{title, b.text.Len()})
	b.wrap(n, "h"+strconv.Itoa(n.Level), ` id="%s"`, headingPrefix+slug)
}

func (b *builder) code(class string, lines text.Lines) {
	if segments := lines.Segments(); len(segments) > 0 {
		b.seek(segments[0].Start)
	}
	b.verbatim(class, lines.Str(b.source))
}

func (b *builder) verbatim(class, content string) {
	b.tag(`<pre class="%s" tabindex="0"><code>`, class)
	b.writeLines(content, "\n")
	b.tag("</code></pre>")
}

// plain returns the text of a node's children, and writes nothing.
func (b *builder) plain(n ast.Node) string {
	scratch := &builder{doc: &Document{}, source: b.source}
	scratch.children(n)
	return strings.Join(strings.Fields(scratch.text.String()), " ")
}
