package suite

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"gitreview/internal/config"
	"gitreview/internal/fault"
)

// Setup is the [sut] table of qa.toml.
type Setup struct {
	Kind    string       `toml:"kind"`
	Web     WebSetup     `toml:"web"`
	Bot     BotSetup     `toml:"bot"`
	Backend BackendSetup `toml:"backend"`
}

// Program is how a server or bot is started, and how long it is given.
type Program struct {
	Command      Command   `toml:"command"`
	Env          Variables `toml:"env"`
	ReadyTimeout Wait      `toml:"ready_timeout"`
	StepTimeout  Wait      `toml:"step_timeout"`
	Quiet        Wait      `toml:"quiet"` // how long nothing must happen before an absence is believed
}

// WebSetup is [sut.web].
type WebSetup struct {
	Program
	BaseURL   string `toml:"base_url"`
	ReadyPath string `toml:"ready_path"`
}

// BotSetup is [sut.bot].
type BotSetup struct {
	Program
	UserID int64 `toml:"user_id"`
}

// BackendSetup is [sut.backend].
type BackendSetup struct {
	Notes string `toml:"notes"` // for the tester: how to build and start the project
}

// Command is a shell line, or a program and its arguments.
type Command struct {
	Line string
	Argv []string
}

// UnmarshalTOML takes a string or a list of them.
func (c *Command) UnmarshalTOML(value any) error {
	if line, ok := value.(string); ok {
		c.Line = strings.TrimSpace(strings.ReplaceAll(line, "\r\n", "\n"))
		return nil
	}
	words, ok := value.([]any)
	if !ok {
		return errors.New("a command is a string or a list of strings")
	}
	for _, word := range words {
		c.Argv = append(c.Argv, fmt.Sprint(word))
	}
	return nil
}

// Given says whether there is a command.
func (c Command) Given() bool { return c.Line != "" || len(c.Argv) > 0 }

// Variables are added to a program's environment.
type Variables map[string]string

// UnmarshalTOML takes a table of strings, numbers and booleans.
func (v *Variables) UnmarshalTOML(value any) error {
	table, ok := value.(map[string]any)
	if !ok {
		return errors.New(`env is a table, such as { NAME = "value" }`)
	}
	*v = Variables{}
	for name, value := range table {
		switch value.(type) {
		case string, int64, float64, bool:
			(*v)[name] = fmt.Sprint(value)
		default:
			return fmt.Errorf("a variable is a string, a number or a boolean, and %s is not", name)
		}
	}
	return nil
}

// Wait is a length of time above zero.
type Wait struct{ time.Duration }

// UnmarshalTOML refuses a bare number, whose unit would be a guess.
func (w *Wait) UnmarshalTOML(value any) (err error) {
	if w.Duration, err = time.ParseDuration(strings.TrimSpace(fmt.Sprint(value))); err != nil || w.Duration <= 0 {
		return fmt.Errorf(`%v is not a time above zero with its unit, such as "30s"`, value)
	}
	return nil
}

// ParseSetup reads qa.toml. A kind that is not empty overrides the file's. With no kind and no table that implies
// one, the result has none.
func ParseSetup(name string, data []byte, kind string) (Setup, error) {
	waits := func(step, quiet time.Duration) Program {
		return Program{ReadyTimeout: Wait{time.Minute}, StepTimeout: Wait{step}, Quiet: Wait{quiet}}
	}
	var file struct {
		SUT Setup `toml:"sut"`
	}
	s := &file.SUT
	s.Web.Program, s.Bot.Program = waits(10*time.Second, 500*time.Millisecond), waits(15*time.Second, 2*time.Second)
	doc, err := config.Decode(name, data, &file)
	if err != nil {
		return *s, err
	}
	s.Kind, s.Web.BaseURL, s.Web.ReadyPath = Fold(cmp.Or(kind, s.Kind)), trim(s.Web.BaseURL), trim(s.Web.ReadyPath)
	web, bot := s.Web.Command.Given() || s.Web.BaseURL != "", s.Bot.Command.Given()
	switch {
	case s.Kind != "":
	case web && bot:
		return *s, doc.Errorf("sut", `both [sut.web] and [sut.bot] are set up; choose with kind = "web" under [sut], or with --kind`)
	case web:
		s.Kind = Web
	case bot:
		s.Kind = Bot
	}
	switch {
	case s.Kind != "" && !slices.Contains(Kinds(), s.Kind):
		err = doc.Errorf("sut.kind", "%w", fault.Unknown("kind", s.Kind, Kinds()))
	case s.Kind == Web && !web:
		err = doc.Errorf("sut.web", `[sut.web] has neither command nor base_url; add command = "npm start" and base_url = "http://127.0.0.1:3000", or the like`)
	case s.Kind == Bot && !bot:
		err = doc.Errorf("sut.bot", `[sut.bot] has no command; add command = "node bot.js", or the like`)
	case s.Kind == Web:
		err = s.Web.check(doc)
	}
	return *s, err
}

func (w WebSetup) check(doc config.Document) error {
	if u, err := url.Parse(w.BaseURL); w.BaseURL != "" && (err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "") {
		return doc.Errorf("sut.web.base_url", `base_url %q is not an http address; write one such as "http://127.0.0.1:3000"`, w.BaseURL)
	}
	if u, err := url.Parse(w.ReadyPath); err != nil || u.Scheme != "" || u.Host != "" {
		return doc.Errorf("sut.web.ready_path", `ready_path %q is not a path; write one such as "/health"`, w.ReadyPath)
	}
	return nil
}
