// Package doctest finds the examples in README.md and docs/*.md, so that tests can try them.
package doctest

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
)

// Example is a fenced block, a line of one, or a span of code in prose.
type Example struct {
	Page     string // the file's name without .md
	Line     int
	Language string
	Text     string
}

func (e Example) String() string { return fmt.Sprintf("%s.md:%d", e.Page, e.Line) }

// Read returns the blocks and spans of every page, given the top of the repository.
func Read(t testing.TB, top string) (blocks, spans []Example) {
	names, _ := filepath.Glob(filepath.Join(top, "docs", "*.md"))
	markdown := parser.New(parser.WithExtensions(extension.NewTableParser()))
	for _, name := range append(names, filepath.Join(top, "README.md")) {
		source, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		at := func(offset int) Example {
			return Example{Page: strings.TrimSuffix(filepath.Base(name), ".md"), Line: 1 + bytes.Count(source[:offset], []byte("\n"))}
		}
		_ = ast.Walk(markdown.Parse(source), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
			if block, ok := node.(*ast.CodeBlock); ok && entering && block.CodeBlockKind == ast.CodeBlockKindFenced && len(block.Value.Segments()) > 0 {
				e := at(block.Value.Segments()[0].Start)
				e.Language, _ = block.Language(source)
				e.Text = block.Value.Str(source)
				blocks = append(blocks, e)
			} else if span, ok := node.(*ast.CodeSpan); ok && entering {
				for node.Pos() < 0 { // a span in a table that has an escaped bar
					node = node.Parent()
				}
				e := at(node.Pos())
				e.Text = span.Value.Value(source)
				spans = append(spans, e)
			}
			return ast.WalkContinue, nil
		})
	}
	return blocks, spans
}

// Commands returns the lines of a block that call git-review, as a shell would be given them.
func (e Example) Commands() (commands []Example) {
	var pattern string
	switch e.Language {
	case "sh", "bash", "zsh", "fish", "shell":
		pattern = `^\s*((?:[^#]*[\s/(=])?git[ -]review\s.*)`
	case "yaml", "yml":
		pattern = `^[\s-]*(?:\w+: )?((?:[^#]*\s)?git review\s.*)`
	default: // output, perhaps under the line that asked for it
		pattern = `^(?:\$ )?(git[ -]review\s.*)`
	}
	calls, lines := regexp.MustCompile("(?s)"+pattern), strings.SplitAfter(e.Text, "\n")
	for i := 0; i < len(lines); i++ {
		command := Example{Page: e.Page, Line: e.Line + i, Language: e.Language}
		line := lines[i]
		for ; strings.HasSuffix(line, "\\\n") && i+1 < len(lines); i++ {
			line += lines[i+1]
		}
		if match := calls.FindStringSubmatch(line); match != nil {
			command.Text = strings.TrimSpace(match[1])
			commands = append(commands, command)
		}
	}
	return commands
}
