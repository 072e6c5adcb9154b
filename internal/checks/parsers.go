package checks

import (
	"encoding/xml"
	"errors"
	"fmt"
	goparser "go/parser"
	"go/scanner"
	"go/token"
	"io"
	"strings"

	"github.com/BurntSushi/toml"
	"go.yaml.in/yaml/v4"
)

func parseGo(text string) *flaw {
	files := token.NewFileSet()
	_, err := goparser.ParseFile(files, "", text, goparser.SkipObjectResolution)
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		// The error's own line obeys //line directives; its offset does not.
		return flawAt(text, list[0].Pos.Offset, list[0].Msg)
	}
	return nil
}

func flawAt(text string, offset int, message string) *flaw {
	return &flaw{1 + strings.Count(text[:min(max(offset, 0), len(text))], "\n"), message}
}

func parseTOML(text string) *flaw {
	if nesting(codeOnly(text, ".toml")) > maxNesting {
		return nil
	}
	_, err := toml.Decode(text, new(map[string]any))
	if parseErr, ok := errors.AsType[toml.ParseError](err); ok {
		return &flaw{parseErr.Position.Line, parseErr.Message}
	}
	return nil
}

// maxNesting protects the TOML parser, which alone has no limit of its own on depth.
const maxNesting = 200

// nesting returns how deep the brackets and dotted keys of TOML go, or more.
func nesting(code string) (deepest int) {
	brackets, dots := 0, 0
	for i := range len(code) {
		switch code[i] {
		case '[', '{':
			brackets++
		case ']', '}':
			brackets = max(brackets-1, 0)
		case '.':
			dots++
		case '\n', ',':
			dots = 0
		}
		deepest = max(deepest, brackets+dots)
	}
	return deepest
}

// parseYAML builds nodes only, so custom tags and repeated keys pass, and aliases are not expanded.
func parseYAML(text string) *flaw {
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for {
		err := decoder.Decode(new(yaml.Node))
		if errors.Is(err, io.EOF) || err != nil && strings.Contains(err.Error(), "incompatible YAML document") {
			return nil // the end, or a version of YAML that the decoder does not read
		}
		if err != nil {
			found := &flaw{message: strings.TrimPrefix(err.Error(), "yaml: ")}
			if n, _ := fmt.Sscanf(found.message, "line %d:", &found.line); n == 1 {
				_, found.message, _ = strings.Cut(found.message, ": ")
			}
			return found
		}
	}
}

func parseXML(text string) *flaw {
	// Only the markup matters, and that is ASCII in any encoding that git takes for text.
	decoder := xml.NewDecoder(strings.NewReader(strings.ToValidUTF8(text, "_")))
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	if strings.Contains(text, "<!DOCTYPE") { // It may define any entity.
		decoder.Entity = map[string]string{}
		for _, rest := range strings.Split(text, "&")[1:] {
			decoder.Entity[rest[:skip(rest, 0, isDotted)]] = ""
		}
	}
	for {
		_, err := decoder.Token()
		if syntaxErr, ok := errors.AsType[*xml.SyntaxError](err); ok {
			return &flaw{syntaxErr.Line, syntaxErr.Msg}
		}
		if err != nil {
			return nil // the end, or a version of XML that the decoder does not read
		}
	}
}
