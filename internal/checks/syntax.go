package checks

import (
	"strings"
	"unicode/utf8"
)

// maxParsed bounds the time and stack that a parser may take in a commit hook.
const maxParsed = 4 * mebibyte

// flaw is a syntax error. Its line is 0 when the parser gives none.
type flaw struct {
	line    int
	message string
}

// parser returns the first flaw in a text, or nil.
type parser func(text string) *flaw

func parserFor(s *source) (language string, parse parser) {
	switch {
	case s.ext == ".go":
		return "Go", parseGo
	case listed(".json .jsonc .webmanifest .ipynb", s.ext) || listed("composer.lock pipfile.lock flake.lock", s.base):
		return "JSON", jsonParser(s.place)
	case s.ext == ".toml" || s.base == "pipfile":
		return "TOML", parseTOML
	case listed(".yaml .yml", s.ext) && s.base != "pnpm-lock.yaml": // too slow for what a tool wrote
		return "YAML", parseYAML
	case listed(".xml .svg .xsd .xsl .xslt .xaml .csproj .fsproj .vbproj .vcxproj .resx .xlf .xliff", s.ext):
		return "XML", parseXML
	}
	return "", nil
}

// syntax reports a file that parsed before, or is new, and does not parse now.
func syntax(s *source) []Hit {
	language, parse := parserFor(s)
	if parse == nil || len(s.text) > maxParsed || len(s.Old) > maxParsed || s.isFixture() || isStandIn(s.text) {
		return nil
	}
	found := parse(s.text)
	if found == nil {
		return nil
	}
	old := strings.TrimPrefix(s.Old, bom)
	isNew := isStandIn(old)
	if !isNew && parse(old) != nil || isTemplate(s, language) {
		return nil
	}
	line := min(max(found.line, 1), s.lines())
	hit := Hit{
		Check: "syntax", Priority: 0, Confidence: 0.95, Line: line, EndLine: line,
		Title: "File is not valid " + language,
		Body:  "The parser stops here: " + describe(found.message) + ".",
		Fix:   "Correct the syntax at or just before this line.",
	}
	if isNew && (s.isTest() && language != "Go" || s.named("invalid malformed broken bad corrupt snippet snippets") && s.isSample()) {
		hit = hit.doubted("It is new among tests or examples, so it may be broken on purpose.")
	}
	return []Hit{hit}
}

// isStandIn reports whether text is not the file's real content: nothing, the target of a symbolic link, or a Git LFS pointer.
func isStandIn(text string) bool {
	isPath := func(c byte) bool { return isDotted(c) || c == '/' || c == '@' || c >= utf8.RuneSelf }
	return strings.TrimSpace(text) == "" || strings.HasPrefix(text, "version https://git-lfs") ||
		skip(text, 0, isPath) == len(text) && strings.ContainsAny(text, "./")
}

// isTemplate reports whether a file that does not parse is the input of a template engine.
func isTemplate(s *source, language string) bool {
	code := s.code() // A tag inside a string leaves the syntax whole, so it cannot explain the error.
	if language == "XML" || language != "Go" && s.named("template templates") {
		code = s.text
	}
	switch {
	case strings.Contains(s.Path, "{{"):
		return true
	case language == "Go": // whose literals have double braces too
		return containsAny(code, "{{. {% <%") || strings.Contains(code, "{{ .") || strings.Contains(s.text, "//go:build ignore") ||
			s.named("template templates") && strings.Contains(code, "{{")
	case language == "YAML":
		code = strings.ReplaceAll(code, "${{", "") // GitHub Actions expressions are plain YAML.
	case strings.HasPrefix(s.text, "---"), language != "XML" && strings.Contains(code, "${"): // front matter, envsubst
		return true
	}
	return strings.Contains(code, "{{") && strings.Contains(code, "}}") || containsAny(code, "{% <% <?php")
}

// describe makes a parser's message safe to show: one short line, without the long values that it may quote.
func describe(message string) string {
	fields := strings.Fields(Mask("", message))
	for i, field := range fields {
		if len(field) > 40 || len(field) >= minPassword && looksRandom(field) {
			fields[i] = "…"
		}
	}
	return strings.Join(fields[:min(len(fields), 30)], " ")
}
