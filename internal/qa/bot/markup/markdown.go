package markup

import (
	"fmt"
	"slices"
	"strings"
)

// entity is a kind of span in MarkdownV2.
type entity struct{ name, opener, closer string }

// entities lists the longer of two openers first, since Telegram reads greedily.
func entities() []entity {
	return []entity{
		{"Pre", "```", "```"}, {"Code", "`", "`"}, {"Underline", "__", "__"}, {"Italic", "_", "_"}, {"Bold", "*", "*"},
		{"Strikethrough", "~", "~"}, {"Spoiler", "||", "||"}, {"TextUrl", "[", "]"}, {"CustomEmoji", "![", "]"},
	}
}

// span is an entity that has been opened.
type span struct {
	entity
	at int
}

func (s span) unclosed() error {
	return fmt.Errorf("Can't find end of %s entity at byte offset %d", s.name, s.at) //nolint:staticcheck // Telegram's words
}

// markdown reads MarkdownV2.
type markdown struct {
	*scanner
	open   []span
	quoted bool // within a block quotation
	before int  // how many spans were open when that began
}

func (m *markdown) read() (string, error) {
	for m.rest() != "" {
		if err := m.step(); err != nil {
			return "", err
		}
	}
	if len(m.open) > 0 {
		return "", m.innermost().unclosed()
	}
	return m.shown.String(), nil
}

func (m *markdown) innermost() span {
	if len(m.open) == 0 {
		return span{}
	}
	return m.open[len(m.open)-1]
}

func (m *markdown) step() error {
	rest, in := m.rest(), m.innermost()
	switch next := rest[0]; {
	case next == '\\' && len(rest) > 1 && rest[1] > 0 && rest[1] < 127:
		m.at++
		m.show()
	case strings.HasPrefix(in.opener, "`") && next != '`':
		m.show()
	case in.closer != "" && (in.closer != "_" || !strings.HasPrefix(rest, "__")) && m.skip(in.closer):
		m.open = m.open[:len(m.open)-1]
		return m.skipAddress(in)
	case next == '>' && m.atLineStart():
		if m.at++; !m.quoted {
			m.quoted, m.before = true, len(m.open)
		}
	case m.quoted && m.endsExpandable():
		m.at += len("||")
	case m.quoted && next == '\n' && !strings.HasPrefix(rest, "\n>"):
		if m.quoted = false; len(m.open) > m.before {
			return in.unclosed()
		}
		m.show()
	case strings.IndexByte("_*[]()~`>#+-=|{}.!", next) < 0:
		m.show()
	default:
		return m.begin()
	}
	return nil
}

// begin opens the entity that a reserved character must be the start of.
func (m *markdown) begin() error {
	at, kinds := m.at, entities()
	kind := slices.IndexFunc(kinds, func(e entity) bool { return m.skip(e.opener) })
	if kind < 0 {
		return fmt.Errorf(`Character '%c' is reserved and must be escaped with the preceding '\'`, m.text[at]) //nolint:staticcheck // Telegram's words
	}
	if m.open = append(m.open, span{kinds[kind], at}); kinds[kind].name == "Pre" {
		m.skipLanguage()
	}
	return nil
}

func (m *markdown) atLineStart() bool {
	shown := strings.TrimRight(m.shown.String(), "\r")
	return shown == "" || strings.HasSuffix(shown, "\n")
}

// endsExpandable says whether the mark that folds a quotation is next: "||" at the end of its last line.
func (m *markdown) endsExpandable() bool {
	after, marked := strings.CutPrefix(m.rest(), "||")
	after = strings.TrimPrefix(after, "\r")
	return marked && (after == "" || after[0] == '\n' && !strings.HasPrefix(after, "\n>"))
}

// skipAddress passes the "(URL)" after a link's text.
func (m *markdown) skipAddress(closed span) error {
	if closed.closer != "]" || !m.skip("(") {
		return nil
	}
	at := m.at
	for m.until(`\)`); m.skip(`\`); m.until(`\)`) {
		m.at = min(m.at+1, len(m.text))
	}
	if !m.skip(")") {
		return fmt.Errorf("Can't find end of a URL at byte offset %d", at) //nolint:staticcheck // Telegram's words
	}
	return nil
}

// legacy reads the first Markdown, in which nothing nests and nothing else is reserved.
func (s *scanner) legacy() (string, error) {
	const marks = "_*`["
	for s.rest() != "" {
		rest, at := s.rest(), s.at
		if len(rest) > 1 && rest[0] == '\\' && strings.IndexByte(marks, rest[1]) >= 0 {
			s.at++
			s.show()
			continue
		}
		closer := strings.Replace(rest[:1], "[", "]", 1)
		switch {
		case strings.IndexByte(marks, rest[0]) < 0:
			s.show()
			continue
		case s.skip("```"):
			closer = "```"
			s.skipLanguage()
		default:
			s.at++
		}
		inner, _, closed := strings.Cut(s.rest(), closer)
		if !closed {
			return "", fmt.Errorf("Can't find end of the entity starting at byte offset %d", at) //nolint:staticcheck // Telegram's words
		}
		s.shown.WriteString(inner)
		if s.at += len(inner + closer); closer == "]" && s.skip("(") {
			s.until(")")
			s.skip(")")
		}
	}
	return s.shown.String(), nil
}
