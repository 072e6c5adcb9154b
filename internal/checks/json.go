package checks

import (
	"encoding/json"
	"errors"
	"strings"
)

// jsonParser reads a file as the tools that use it do. Any file but a package manager's may be a
// stream of values, or have comments; one that has comments may have trailing commas too.
func jsonParser(p place) parser {
	strict := listed("package.json package-lock.json composer.json", p.base) || p.ext == ".lock"
	loose := p.ext == ".jsonc" ||
		p.named("tsconfig jsconfig vscode devcontainer eslintrc babelrc swcrc deno biome turbo tslint typedoc appsettings zed wrangler renovate")
	return func(text string) *flaw {
		data := []byte(text)
		var syntaxErr *json.SyntaxError
		if json.Valid(data) {
			return nil
		}
		if !strict {
			if blankComments(data) || loose {
				blankTrailingCommas(data)
			}
			if isJSONLines(string(data)) {
				return nil
			}
		}
		if errors.As(json.Unmarshal(data, new(json.RawMessage)), &syntaxErr) {
			return flawAt(text, int(syntaxErr.Offset)-1, syntaxErr.Error())
		}
		return nil
	}
}

func isJSONLines(text string) bool {
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) != "" && !json.Valid([]byte(line)) {
			return false
		}
	}
	return true
}

// blankComments overwrites comments with spaces, and reports whether there were any.
func blankComments(data []byte) (found bool) {
	text := string(data)
	for i := 0; i < len(text); i++ {
		end := i
		switch {
		case text[i] == '"':
			i = closing(text, i+1, `"`, true)
		case strings.HasPrefix(text[i:], "//"):
			end = closing(text, i, "\n", false)
		case strings.HasPrefix(text[i:], "/*"):
			end = min(closing(text, i+2, "*/", false)+2, len(text))
		}
		if end > i {
			copy(data[i:end], strings.Repeat(" ", end-i))
			found, i = true, end-1
		}
	}
	return found
}

func blankTrailingCommas(data []byte) {
	text := string(data)
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			i = closing(text, i+1, `"`, true)
		case ',':
			if next := at(text, skip(text, i+1, func(c byte) bool { return c <= ' ' })); next == '}' || next == ']' {
				data[i] = ' '
			}
		}
	}
}
