// Package suite owns what a project writes for QA: its Markdown suites and its qa.toml. Whatever is wrong in them is
// found here, before anything starts, and named by file and line.
package suite

import (
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// The kinds of system under test.
const (
	Web     = "web"
	Bot     = "bot"
	Backend = "backend"
)

// Kinds lists them.
func Kinds() []string { return []string{Web, Bot, Backend} }

// The directives.
const (
	Goto       = "Goto"
	Click      = "Click"
	Fill       = "Fill"
	ExpectText = "Expect-text"
	ExpectURL  = "Expect-url"
	ExpectNo   = "Expect-no"

	Send         = "Send"
	SendCallback = "Send-callback"
	Expect       = "Expect"
	ExpectSilent = "Expect-silent"
)

func directives(kind string) []string {
	switch kind {
	case Web:
		return []string{Goto, Click, Fill, ExpectText, ExpectNo, ExpectURL}
	case Bot:
		return []string{Send, SendCallback, Expect, ExpectNo, ExpectSilent}
	}
	return nil
}

// Case is one "## Case:" block.
type Case struct {
	Suite string // the file's name
	Line  int
	Title string
	Steps []Step // web and bot

	Text    string // backend: the block as written
	Context string // backend: what its suite says outside the cases
}

// Step is one directive.
type Step struct {
	Line  int
	Verb  string
	Arg   string
	Value string // Fill: what to type into Arg

	Secret bool // Value is, or may be, a password
}

// Masked stands for a password.
const Masked = "********"

// Asserts says whether the step is an expectation.
func (s Step) Asserts() bool { return strings.HasPrefix(s.Verb, Expect) }

func (s Step) String() string {
	switch s.Verb {
	case ExpectSilent:
		return s.Verb
	case Fill:
		if s.Secret && s.Value != "" {
			s.Value = Masked
		}
		return fmt.Sprintf("%s: %s = %s", s.Verb, s.Arg, s.Value)
	}
	return s.Verb + ": " + s.Arg
}

// In says whether a text holds what the step names, whatever the letter case, spacing and shape of quotes.
func (s Step) In(text string) bool { return strings.Contains(Fold(text), Fold(s.Arg)) }

// Fold returns the form in which texts are compared.
func Fold(text string) string {
	return strings.Map(func(r rune) rune {
		switch r {
		case '‘', '’':
			return '\''
		case '“', '”':
			return '"'
		}
		return unicode.ToLower(r)
	}, squeeze(norm.NFKC.String(text)))
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }

// Example returns a case to copy.
func Example(kind string) string {
	switch kind {
	case Web:
		return "## Case: a visitor signs in\nGoto: /login\nFill: #name = Ada\nClick: text=Sign in\nExpect-text: Welcome, Ada\n"
	case Bot:
		return "## Case: the bot greets\nSend: /start\nExpect: Hello\nExpect-no: error\n"
	}
	return "## Case: an unknown item is not found\nStart the server and request /items/999.\nIt answers 404, with a JSON error.\n"
}
