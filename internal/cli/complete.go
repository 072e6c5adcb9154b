package cli

import (
	"io"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"gitreview/internal/completion"
	"gitreview/internal/fault"
	"gitreview/internal/render"
)

func completionCommand() *command {
	return &command{
		name: "completion", args: "SHELL", maxArgs: 1, summary: "print the completion script for bash, zsh or fish", anySettings: true, values: oneOf(completion.Shells()...),
		about: "The packages and install.sh put these scripts in place, so this is needed only for a program that was copied by hand.",
		run: func(c *call) error {
			if c.arg(0) == "" {
				return fault.Usage.Errorf("no shell named; give bash, zsh or fish")
			}
			script, err := completion.Script(c.arg(0))
			if err != nil {
				return err
			}
			if c.wantsJSON() {
				return c.emit(map[string]any{"v": 1, "shell": c.arg(0), "script": script}, nil)
			}
			return c.print(func(io.Writer) string { return script })
		},
	}
}

// complete answers a shell's script, which gives the words up to the cursor. It only reads, and whatever it cannot
// read offers nothing.
func (c *call) complete(words []string) error {
	if len(words) == 0 {
		words = []string{""}
	}
	if err := os.Setenv("GIT_NO_LAZY_FETCH", "1"); err != nil {
		return err
	}
	current := words[len(words)-1]
	var answer strings.Builder
	for _, e := range c.candidates(words[:len(words)-1], current) {
		if strings.HasPrefix(e.Term, current) && e.Term != "" && e.Term == render.Line(e.Term) { // names in the notes may be anyone's
			answer.WriteString(e.Term + "\t" + render.Line(e.Text) + "\n")
		}
	}
	_, err := io.WriteString(c.Stdout, answer.String())
	return err
}

func (c *call) candidates(before []string, current string) (found []Entry) {
	cmd, _, rest := resolve(rootCommand(), before)
	flags := cmd.allFlags()
	var t typed
	if !t.read(flags, rest) {
		return nil
	}
	src := &sources{call: c, task: t.task}
	name, value, hasValue := strings.Cut(current, "=")
	switch {
	case t.dashes && cmd.paths:
	case t.awaiting != nil && (!isFlag(current) || standsBare(flags, t.awaiting.Names()[0], nil) == ""):
		return src.ofFlag(t.awaiting, "", current)
	case !t.dashes && isFlag(name) && hasValue:
		if flag := findFlag(flags, strings.TrimLeft(name, "-")); flag != nil {
			return src.ofFlag(flag, name+"=", value)
		}
	case !t.dashes && strings.HasPrefix(current, "-"):
		for _, flag := range flags {
			found = append(found, Entry{dashed(flag.Names()[0]), flagEntry(flag).Text})
		}
		found = append(found, Entry{"--help", "show the command's help"})
	default:
		for _, sub := range cmd.sub {
			if t.args == 0 {
				found = append(found, Entry{sub.name, sub.summary})
			}
		}
		if cmd.values != nil && (cmd.maxArgs < 0 || t.args < cmd.maxArgs) {
			found = append(found, src.offer(cmd.values, "", current)...)
		}
	}
	return found
}

// typed is what the words before the cursor say.
type typed struct {
	args     int      // how many arguments
	dashes   bool     // -- was among them
	awaiting cli.Flag // the last is this flag, without its value
	task     string
}

// read follows -C as it goes, and returns false if it cannot.
func (t *typed) read(flags []cli.Flag, words []string) bool {
	for i := 0; i < len(words); i++ {
		if t.dashes || !isFlag(words[i]) {
			t.args++
			continue
		}
		if t.dashes = words[i] == "--"; t.dashes {
			continue
		}
		name, value, hasValue := splitFlag(words[i], flags)
		if takes, _ := takesValue(flags, name); takes && !hasValue {
			if i+1 == len(words) {
				t.awaiting = findFlag(flags, name)
				break
			}
			if standsBare(flags, name, words[i+1:]) == "" {
				i++
				value = words[i]
			}
		}
		if name == "task" {
			t.task = value
		} else if name == "C" && os.Chdir(value) != nil {
			return false
		}
	}
	return true
}
