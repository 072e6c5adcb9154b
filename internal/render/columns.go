package render

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// Column is foreign text under a heading.
type Column struct {
	Heading, Text string
	Style         Style
}

// The cells that a column takes, and what stands between two.
const (
	narrowest = 40
	widest    = 100
	gutter    = " │ "
)

// Columns sets texts side by side, as many as the terminal has room for. Elsewhere they follow each other.
func (p *Page) Columns(columns []Column) {
	fit := (p.screen + cells(gutter)) / (narrowest + cells(gutter))
	if fit < 2 || len(columns) < 2 {
		for _, c := range columns {
			p.Gap()
			p.Line("%s", p.In(Strong, "%s", c.Heading))
			p.Prose(2, c.Style, "", c.Text)
		}
		return
	}
	bands := (len(columns) + fit - 1) / fit
	across := (len(columns) + bands - 1) / bands
	for band := range slices.Chunk(columns, across) {
		p.Gap()
		p.band(band, min((p.screen-(across-1)*cells(gutter))/across, widest))
	}
}

func (p *Page) band(columns []Column, room int) {
	padded := func(style Style, row string) string {
		return string(p.In(style, "%s", row)) + strings.Repeat(" ", max(room-cells(row), 0))
	}
	headings, rules, texts := []Column{}, []Column{}, columns
	for _, c := range columns {
		headings, rules = append(headings, Column{Text: c.Heading, Style: Strong}), append(rules, Column{Text: strings.Repeat("─", room), Style: Faint})
	}
	for _, part := range [][]Column{headings, rules, texts} {
		folded, height := make([][]string, len(part)), 0
		for i, c := range part {
			folded[i] = fold(c.Text, room)
			height = max(height, len(folded[i]))
		}
		for y := range height {
			var line []string
			for i, rows := range folded {
				if y < len(rows) {
					line = append(line, padded(part[i].Style, rows[y]))
				} else {
					line = append(line, padded(Plain, ""))
				}
			}
			p.Line("%s", Styled(strings.Join(line, string(p.In(Faint, gutter)))))
		}
	}
}

// fold breaks text into inert rows of at most so many cells: at a space if it can, else within a word.
func fold(text string, room int) (rows []string) {
	for line := range strings.SplitSeq(strings.TrimSpace(Text(text)), "\n") {
		line = Line(strings.ReplaceAll(line, "\t", "    "))
		for {
			end, used := len(line), 0
			for i, r := range line {
				if used += runeCells(r); used > room {
					end = i
					break
				}
			}
			if end == len(line) {
				break
			}
			if space := strings.LastIndexByte(line[:end+1], ' '); space > 0 && strings.TrimSpace(line[:space]) != "" {
				rows, line = append(rows, line[:space]), line[space+1:]
			} else {
				rows, line = append(rows, line[:end]), line[end:]
			}
		}
		rows = append(rows, line)
	}
	return rows
}

// cells counts the places that text takes on a terminal.
func cells(text string) (n int) {
	for _, r := range text {
		n += runeCells(r)
	}
	return n
}

func runeCells(r rune) int {
	switch kind := width.LookupRune(r).Kind(); {
	case r > unicode.MaxASCII && unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		return 0
	case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
		return 2
	}
	return 1
}
