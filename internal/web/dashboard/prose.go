package dashboard

import (
	"cmp"
	"html"
	"html/template"
	"strings"
)

// prose escapes a model's text, and then sets off its code, bold words and headings. It makes no link and loads nothing.
func prose(text string) template.HTML {
	var b strings.Builder
	for i, block := range strings.Split("\n"+html.EscapeString(text), "\n```") {
		if i%2 == 1 {
			_, code, _ := strings.Cut(block, "\n") // after the name of the language
			b.WriteString("<pre>" + cmp.Or(code, block) + "</pre>")
			continue
		}
		for paragraph := range strings.SplitSeq(strings.TrimSpace(block), "\n\n") {
			var lines []string
			for line := range strings.SplitSeq(paragraph, "\n") {
				if heading, ok := strings.CutPrefix(strings.TrimLeft(line, "#"), " "); ok && line[0] == '#' {
					line = "**" + heading + "**"
				}
				lines = append(lines, between(line, "`", "code", func(s string) string { return between(s, "**", "strong", nil) }))
			}
			if paragraph != "" {
				b.WriteString("<p>" + strings.Join(lines, "\n") + "</p>")
			}
		}
	}
	return template.HTML(b.String())
}

// between puts a tag around what lies between pairs of a mark, and hands the rest to outside, if that is given.
func between(text, mark, tag string, outside func(string) string) string {
	parts := strings.Split(text, mark)
	for i, part := range parts {
		if i%2 == 1 && i < len(parts)-1 {
			parts[i] = "<" + tag + ">" + part + "</" + tag + ">"
			continue
		}
		if outside != nil {
			parts[i] = outside(part)
		}
		if i%2 == 1 {
			parts[i] = mark + parts[i]
		}
	}
	return strings.Join(parts, "")
}
