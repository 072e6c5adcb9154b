package markup

import (
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"
	"sync"
)

const tags = "a b strong i em u ins s strike del span tg-spoiler tg-emoji tg-time code pre blockquote"

// references are the only ones that Telegram decodes. Any other "&" is text.
var references = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`&(#[0-9]+|#x[0-9a-fA-F]+|(lt|gt|amp|quot)\b);?`)
})

//nolint:staticcheck // the errors are in Telegram's words
func (s *scanner) html() (string, error) {
	var open []string
	for {
		s.shown.WriteString(references().ReplaceAllStringFunc(s.until("<"), html.UnescapeString))
		switch at := s.at; {
		case s.skip("</"):
			name := strings.ToLower(s.until(spaces + ">"))
			switch s.skipSpaces(); {
			case len(open) == 0:
				return "", fmt.Errorf("Unexpected end tag at byte offset %d", at)
			case !s.skip(">"):
				return "", fmt.Errorf("Unclosed end tag at byte offset %d", at)
			case name != "" && name != open[len(open)-1]:
				return "", fmt.Errorf(`Unmatched end tag at byte offset %d, expected "</%s>", found "</%s>"`, at, open[len(open)-1], name)
			}
			open = open[:len(open)-1]
		case s.skip("<"):
			name, err := s.startTag(at)
			if err != nil {
				return "", err
			}
			open = append(open, name)
		case len(open) > 0:
			return "", fmt.Errorf(`Can't find end tag corresponding to start tag "%s"`, open[len(open)-1])
		default:
			return s.shown.String(), nil
		}
	}
}

//nolint:staticcheck // the errors are in Telegram's words
func (s *scanner) startTag(at int) (name string, err error) {
	name = strings.ToLower(s.until(spaces + ">"))
	if s.rest() != "" && !slices.Contains(strings.Fields(tags), name) {
		return "", fmt.Errorf(`Unsupported start tag "%s" at byte offset %d`, name, at)
	}
	spoiler := false
	for s.skipSpaces(); !s.skip(">"); s.skipSpaces() {
		if s.rest() == "" {
			return "", fmt.Errorf("Unclosed start tag at byte offset %d", at)
		}
		attribute := s.until(spaces + "=>")
		if attribute == "" {
			return "", fmt.Errorf(`Empty attribute name in the tag "%s" at byte offset %d`, name, at)
		}
		value, err := s.attributeValue()
		if err != nil {
			return "", err
		}
		spoiler = spoiler || attribute == "class" && value == "tg-spoiler"
	}
	if name == "span" && !spoiler {
		return "", fmt.Errorf(`Tag "span" must have class "tg-spoiler" at byte offset %d`, at)
	}
	return name, nil
}

// attributeValue reads "= VALUE", if that is next. Without quotes it can only be a name, so not an address.
func (s *scanner) attributeValue() (string, error) {
	if s.skipSpaces(); !s.skip("=") {
		return "", nil
	}
	s.skipSpaces()
	for _, quote := range []string{`"`, "'"} {
		if s.skip(quote) {
			value := s.until(quote)
			s.skip(quote)
			return value, nil
		}
	}
	at, value := s.at, strings.ToLower(s.until(spaces+">"))
	if strings.Trim(value, "abcdefghijklmnopqrstuvwxyz0123456789.-") != "" {
		return "", fmt.Errorf("Unexpected end of name token at byte offset %d", at) //nolint:staticcheck // Telegram's words
	}
	return value, nil
}
