package format

import (
	"regexp"
	"strings"
	"sync"

	"gitreview/internal/render"
)

// Text returns Markdown that shows s as it is, on one line, so it also fits a heading or a table's cell.
// What s sets in backticks becomes code. So do addresses, @mentions and #references, since a forge makes links of
// those even when they are escaped. Keep a space between the result and any backtick beside it.
func Text(s string) string { return inline(render.Line(strings.Join(strings.Fields(s), " "))) }

// Prose is Text that keeps lines and paragraphs, and sets what s has in fences as code blocks.
// Put it at the start of a line, outside any list or quotation.
func Prose(s string) string {
	var blocks []string
	for i, part := range patterns().fence.Split(render.Text(s), -1) {
		if strings.TrimSpace(part) == "" {
			continue
		}
		if i%2 == 1 {
			blocks = append(blocks, Fence(strings.Trim(part, "\n")))
			continue
		}
		for _, paragraph := range patterns().blank.Split(strings.TrimSpace(part), -1) {
			lines := strings.Split(paragraph, "\n")
			for n, line := range lines {
				lines[n] = Text(line)
			}
			blocks = append(blocks, strings.Join(lines, "  \n"))
		}
	}
	return strings.Join(blocks, "\n\n")
}

// Code returns s as code on one line. Backticks and bars stand between spans, never in one, so it fits anywhere too.
func Code(s string) string {
	return patterns().spannable.ReplaceAllStringFunc(render.Line(s), func(run string) string {
		if run == "`" || run == "|" {
			return escape(run)
		}
		return "`" + run + "`"
	})
}

// Fence returns s as a code block that nothing in s can end. Put it where Prose may go.
func Fence(s string) string {
	// Some parsers stop counting a fence's length, so no run may need a long one.
	long := strings.Repeat("`", 40)
	lines := strings.Split(render.Text(strings.ReplaceAll(s, long, long+" ")), "\n")
	for i, line := range lines {
		lines[i] = render.Disarm(line)
	}
	text, fence := strings.Join(lines, "\n"), "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence + "\n" + text + "\n" + fence
}

type syntax struct{ code, spannable, opener, fence, blank *regexp.Regexp }

var patterns = sync.OnceValue(func() syntax {
	const rest = "[^\\s<>()\\[\\]\"`]*"
	return syntax{
		code:      regexp.MustCompile("(?i)(?:`[^`]+`|(?:[a-z0-9+.-]*://|www\\.)" + rest + `|[\w.+-]*@(?:[\w./+-]*\w)?|[\w./-]*(?:#|\bGH-)\d+)+`),
		spannable: regexp.MustCompile("[`|]|[^`|]+"),
		opener:    regexp.MustCompile(`^(?:[-+=/:]|\d+[.)])`),
		fence:     regexp.MustCompile("(?m)^[ \\t]*```[\\w+#-]*[ \\t]*$"),
		blank:     regexp.MustCompile(`\n\s*\n`),
	}
})

func inline(s string) string {
	var b strings.Builder
	// At the start of a line these would begin a list, a rule, a heading or a forge's command.
	if opener := patterns().opener.FindString(s); opener != "" {
		b.WriteString(opener[:len(opener)-1] + `\` + opener[len(opener)-1:])
		s = s[len(opener):]
	}
	done := 0
	for _, at := range patterns().code.FindAllStringIndex(s, -1) {
		b.WriteString(escape(s[done:at[0]]) + Code(strings.ReplaceAll(s[at[0]:at[1]], "`", "")))
		done = at[1]
	}
	return b.String() + escape(s[done:])
}

func escape(s string) string { return escaper().Replace(s) }

var escaper = sync.OnceValue(func() *strings.Replacer {
	pairs := []string{"&", "&amp;", "<", "&lt;", ">", "&gt;", "`", "&#96;", "|", "&#124;"}
	for _, mark := range `\*_[]~#$` {
		pairs = append(pairs, string(mark), `\`+string(mark))
	}
	return strings.NewReplacer(pairs...)
})
