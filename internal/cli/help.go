package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"gitreview/internal/render"
)

// Help is all that is said of a command: by -h, the man page and the reference alike.
type Help struct {
	Name           string // as typed, from "git review" on
	Group          string // the heading that it is listed under
	Summary, About string
	Usage          []Entry
	Flags          []Entry // its own
	Shared         []Entry // the flags of every command
	Commands       []Help
}

// Entry is something to type, and what it means.
type Entry struct{ Term, Text string }

// Describe returns the help of the program and of every command.
func Describe() Help { return describe(rootCommand(), nil) }

func describe(cmd *command, names []string) Help {
	h := Help{Name: spelled(names), Group: cmd.group, Summary: cmd.summary, About: cmd.about, Usage: cmd.uses, Flags: flagEntries(cmd.flags), Shared: flagEntries(sharedFlags())}
	if cmd.uses == nil && cmd.run != nil {
		h.Usage = []Entry{{Term: strings.TrimSpace(h.Name + " " + cmd.args)}}
	}
	if cmd.uses == nil && cmd.sub != nil {
		h.Usage = append(h.Usage, Entry{Term: h.Name + " COMMAND"})
	}
	for _, sub := range cmd.sub {
		h.Commands = append(h.Commands, describe(sub, append(slices.Clip(names), sub.name)))
	}
	return h
}

func flagEntries(flags []cli.Flag) (entries []Entry) {
	for _, flag := range flags {
		entries = append(entries, flagEntry(flag))
	}
	return entries
}

func flagEntry(flag cli.Flag) Entry {
	var names []string
	for _, name := range slices.Backward(flag.Names()) {
		names = append(names, dashed(name))
	}
	f, value := flag.(cli.DocGenerationFlag), placeholder(flag)
	e := Entry{Term: strings.Join(names, ", "), Text: strings.ReplaceAll(f.GetUsage(), "`", "")}
	if _, optional := flag.(optionalFlag); optional {
		value = "[" + value + "]"
	}
	e.Term = strings.TrimSpace(e.Term + " " + value)
	if usual := strings.Trim(f.GetDefaultText(), `"`); usual != "" && f.TakesValue() {
		e.Text += " (default: " + usual + ")"
	}
	return e
}

func dashed(flag string) string { return strings.Repeat("-", min(len(flag), 2)) + flag }

// placeholder returns the word that stands for a flag's value, which its usage has in backquotes.
func placeholder(flag cli.Flag) string {
	_, rest, _ := strings.Cut(flag.(cli.DocGenerationFlag).GetUsage(), "`")
	word, _, _ := strings.Cut(rest, "`")
	return word
}

// printHelp prints the help of the command on the line.
func (c *call) printHelp(w io.Writer) error {
	h, page := describe(c.line.cmd, c.line.names), render.NewPage(w)
	page.Prose(0, render.Plain, "", h.Name+": "+h.Summary)
	listEntries(page, "Usage", h.Usage, 0)
	if h.About != "" {
		page.Gap()
		page.Prose(0, render.Plain, "", h.About)
	}
	var headings []string
	var all []Entry
	groups := map[string][]Entry{}
	for _, sub := range h.Commands {
		heading, entry := cmp.Or(sub.Group, "Commands"), Entry{strings.TrimPrefix(sub.Name, h.Name+" "), sub.Summary}
		headings, all, groups[heading] = append(headings, heading), append(all, entry), append(groups[heading], entry)
	}
	for _, heading := range slices.Compact(headings) {
		listEntries(page, heading, groups[heading], widest(all))
	}
	width := widest(slices.Concat(h.Flags, h.Shared))
	listEntries(page, "Flags", h.Flags, width)
	listEntries(page, "Flags of every command", h.Shared, width)
	_, err := io.WriteString(w, page.String())
	return err
}

func listEntries(page *render.Page, heading string, entries []Entry, width int) {
	if len(entries) == 0 {
		return
	}
	page.Gap()
	page.Line("%s", page.In(render.Strong, "%s:", heading))
	for _, e := range entries {
		page.Prose(2, render.Plain, fmt.Sprintf("%-*s", max(width, widest(entries))+2, e.Term), e.Text)
	}
}

func widest(entries []Entry) (width int) {
	for _, e := range entries {
		width = max(width, len(e.Term))
	}
	return width
}
