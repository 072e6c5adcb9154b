// Package markup owns Telegram's three parse modes: what a marked text shows, and which texts Telegram refuses.
// Errors are in Telegram's words, since bots match on them to fall back to plain text.
package markup

import (
	"errors"
	"fmt"
	"strings"
)

// Plain returns what a user sees of a text that is sent with this parse_mode.
func Plain(text, mode string) (plain string, err error) {
	switch s := (&scanner{text: text}); strings.ToLower(mode) {
	case "", "none":
		return text, nil
	case "html":
		plain, err = s.html()
	case "markdown":
		plain, err = s.legacy()
	case "markdownv2":
		plain, err = (&markdown{scanner: s}).read()
	default:
		return "", errors.New("unsupported parse_mode")
	}
	if err != nil {
		return "", fmt.Errorf("can't parse entities: %w", err)
	}
	return plain, nil
}

// scanner goes through a text, and gathers what it shows.
type scanner struct {
	text  string
	at    int
	shown strings.Builder
}

func (s *scanner) rest() string { return s.text[s.at:] }

// skip passes a prefix, if that is next.
func (s *scanner) skip(prefix string) bool {
	found := strings.HasPrefix(s.rest(), prefix)
	if found {
		s.at += len(prefix)
	}
	return found
}

// until passes and returns all that is before the first of these bytes, or the end.
func (s *scanner) until(stops string) string {
	passed := s.rest()
	if n := strings.IndexAny(passed, stops); n >= 0 {
		passed = passed[:n]
	}
	s.at += len(passed)
	return passed
}

const spaces = " \t\r\n\v"

func (s *scanner) skipSpaces() { s.at = len(s.text) - len(strings.TrimLeft(s.rest(), spaces)) }

// show passes one byte, which is text.
func (s *scanner) show() {
	s.shown.WriteByte(s.text[s.at])
	s.at++
}

// skipLanguage passes the word that follows the opening of a block of code, unless it is the code.
func (s *scanner) skipLanguage() {
	if n := strings.IndexAny(s.rest(), spaces+"`"); n >= 0 && s.rest()[n] != '`' {
		s.at += n
	}
}
