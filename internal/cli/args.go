package cli

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"gitreview/internal/fault"
)

// line is a command line in the order that the parser needs.
type line struct {
	words []string // the command, its flags, "--", its arguments
	names []string // the command alone
	paths []string
	cmd   *command
	help  bool // it asks for the command's help, and has no words
}

// without returns the line as a person could type it, less some flags.
func (l line) without(cmd *command, flags ...string) (args []string) {
	end := slices.Index(l.words, "--")
	for _, word := range l.words[:end] {
		name, _, _ := strings.Cut(strings.TrimPrefix(word, "--"), "=")
		switch {
		case isFlag(word) && slices.Contains(flags, name):
		case isFlag(word) && len(name) == 1:
			args = append(args, word[1:])
		default:
			args = append(args, word)
		}
	}
	last := l.words[end+1:]
	if cmd.paths {
		args, last = append(args, last...), l.paths
	}
	if len(last) > 0 {
		args = append(append(args, "--"), last...)
	}
	return args
}

// arrange lets flags stand anywhere, as in git. The parser alone would take those after an argument for arguments.
func arrange(root *command, args []string) (l line, err error) {
	cmd, names, rest := resolve(root, args)
	var flags, positional []string
	for i := 0; i < len(rest); i++ {
		word := rest[i]
		if word == "--" {
			l.paths = rest[i+1:]
			break
		}
		if !isFlag(word) {
			positional = append(positional, word)
			continue
		}
		name, value, hasValue := splitFlag(word, cmd.allFlags())
		if name == "h" || name == "help" {
			return line{cmd: cmd, names: names, help: true}, nil
		}
		takes, known := takesValue(cmd.allFlags(), name)
		switch {
		case !known:
			return l, unknownFlag(cmd, names, word)
		case !hasValue && standsBare(cmd.allFlags(), name, rest[i+1:]) != "":
			value, hasValue = standsBare(cmd.allFlags(), name, rest[i+1:]), true
		case takes && !hasValue && i+1 == len(rest):
			return l, fault.Usage.Errorf("%s needs a value; see %s -h", word, spelled(names))
		case takes && !hasValue:
			i++
			value, hasValue = rest[i], true
		}
		if word = "--" + name; hasValue {
			word += "=" + value
		}
		flags = append(flags, word)
	}
	if !cmd.paths {
		positional, l.paths = append(positional, l.paths...), nil
	}
	if cmd.maxArgs >= 0 && len(positional) > cmd.maxArgs {
		return l, unexpected(cmd, names, positional[cmd.maxArgs])
	}
	l.cmd, l.names, l.words = cmd, names, slices.Concat(names, flags, []string{"--"}, positional)
	return l, nil
}

// resolve takes the command's names out of a line. "help COMMAND" is "COMMAND -h".
func resolve(root *command, args []string) (cmd *command, names, rest []string) {
	cmd = root
	for i := 0; i < len(args); i++ {
		word := args[i]
		sub := slices.IndexFunc(cmd.sub, func(c *command) bool { return c.name == word })
		switch {
		case sub >= 0:
			cmd, names = cmd.sub[sub], append(names, word)
		case word == "help" && cmd == root:
			rest = append(rest, "-h")
		case word == "--" || !isFlag(word):
			return cmd, names, append(rest, args[i:]...)
		default:
			rest = append(rest, word)
			flags := cmd.flagsBelow()
			if name, _, hasValue := splitFlag(word, flags); !hasValue && i+1 < len(args) {
				if takes, _ := takesValue(flags, name); takes && standsBare(flags, name, args[i+1:]) == "" {
					i++
					rest = append(rest, args[i])
				}
			}
		}
	}
	return cmd, names, rest
}

func isFlag(word string) bool { return len(word) > 1 && word[0] == '-' }

// splitFlag reads --name, --name=value, -n and -nvalue.
func splitFlag(word string, flags []cli.Flag) (name, value string, hasValue bool) {
	name, value, hasValue = strings.Cut(strings.TrimLeft(word, "-"), "=")
	if _, known := takesValue(flags, name); !known && word[1] != '-' {
		if takes, _ := takesValue(flags, word[1:2]); takes {
			return word[1:2], word[2:], true
		}
	}
	return name, value, hasValue
}

func findFlag(flags []cli.Flag, name string) cli.Flag {
	if i := slices.IndexFunc(flags, func(f cli.Flag) bool { return slices.Contains(f.Names(), name) }); i >= 0 {
		return flags[i]
	}
	return nil
}

func takesValue(flags []cli.Flag, name string) (takes, known bool) {
	f, known := findFlag(flags, name).(cli.DocGenerationFlag)
	return known && f.TakesValue(), known
}

// optionalFlag may stand with no value, at the end of a line or before another flag.
type optionalFlag struct {
	*cli.StringFlag
	bare string // its value when it has none
}

// standsBare returns the value of an optional flag that the following words give none, and otherwise "".
func standsBare(flags []cli.Flag, name string, following []string) string {
	for _, f := range flags {
		if f, ok := f.(optionalFlag); ok && f.Name == name && (len(following) == 0 || isFlag(following[0])) {
			return f.bare
		}
	}
	return ""
}

func (c *command) allFlags() []cli.Flag { return slices.Concat(c.flags, sharedFlags()) }

// flagsBelow returns the flags of a command and of all under it.
func (c *command) flagsBelow() []cli.Flag {
	flags := c.allFlags()
	for _, sub := range c.sub {
		flags = append(flags, sub.flagsBelow()...)
	}
	return flags
}

func spelled(names []string) string {
	return strings.Join(append([]string{"git review"}, names...), " ")
}

func unknownFlag(cmd *command, names []string, word string) error {
	var valid []string
	for _, f := range cmd.allFlags() {
		valid = append(valid, "--"+f.Names()[0])
	}
	word, _, _ = strings.Cut(word, "=")
	if _, near := fault.Nearest(word, valid); near && len(word) > 3 {
		return fault.Unknown("flag", word, valid)
	}
	return fault.Usage.Errorf("%s has no flag %s; see %[1]s -h", spelled(names), word)
}

func unexpected(cmd *command, names []string, word string) error {
	var valid []string
	for _, sub := range cmd.sub {
		valid = append(valid, sub.name)
	}
	if _, near := fault.Nearest(word, valid); near {
		return fault.Unknown("command", word, valid)
	}
	if cmd.paths {
		return fault.Usage.Errorf("%q is not a command; put paths after --, or see %s -h", word, spelled(names))
	}
	return fault.Usage.Errorf("unexpected argument %q; see %s -h", word, spelled(names))
}
