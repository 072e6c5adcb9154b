package main

import (
	"fmt"
	"html"
	"regexp"
	"strings"
	"unicode/utf8"
)

// The size of a character's cell and of the margin, in pixels.
const cellWidth, cellHeight, margin = 8.4, 20, 20

// The picture has a ground of its own, so it reads the same on a light page and a dark one.
const frame = `<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="%[2]d" viewBox="0 0 %[1]d %[2]d" role="img">
<!-- Made by: go generate ./scripts/screenshot -->
<title>git review finds a blocker in a staged change, and passes it once it is fixed</title>
<style>
text { font: 14px ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace; fill: #dde3ea; white-space: pre }
.s1 { font-weight: bold } .s2 { fill: #98a3b0 } .s31 { fill: #ff8078 } .s32 { fill: #62d67a } .s33 { fill: #e8bc4a } .s36 { fill: #6ccfdc }
</style>
<rect x=".5" y=".5" width="%[3]d" height="%[4]d" rx="8" fill="#171c24" stroke="#566070"/>
%[5]s</svg>
`

var colourCode = regexp.MustCompile(`\x1b\[([0-9;]*)m`)

// draw sets a terminal's text. Each run of it is placed by its column, whatever font the reader has.
func draw(screen string) string {
	var body strings.Builder
	lines := strings.Split(strings.TrimSpace(screen), "\n")
	for row, line := range lines {
		column, class, codes := 0, "", colourCode.FindAllStringSubmatch(line, -1)
		for i, run := range colourCode.Split(line, -1) {
			if text := strings.TrimSpace(run); text != "" {
				x := margin + cellWidth*float64(column+strings.Index(run, text))
				fmt.Fprintf(&body, `<text x="%.1f" y="%d" textLength="%.1f" class="%s" xml:space="preserve">%s</text>`+"\n",
					x, margin+row*cellHeight+14, cellWidth*float64(utf8.RuneCountInString(text)), class, html.EscapeString(text))
			}
			if column += utf8.RuneCountInString(run); i < len(codes) {
				class = classOf(codes[i][1])
			}
		}
	}
	width, height := int(columns*cellWidth)+2*margin, len(lines)*cellHeight+2*margin
	return fmt.Sprintf(frame, width, height, width-1, height-1, body.String())
}

// classOf names the styles that a code turns on. The program never nests them, so any other code ends them all.
func classOf(code string) string {
	var classes []string
	for part := range strings.SplitSeq(code, ";") {
		if strings.Contains(frame, ".s"+part+" {") {
			classes = append(classes, "s"+part)
		}
	}
	return strings.Join(classes, " ")
}
