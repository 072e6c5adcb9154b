package cli

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/urfave/cli/v2"

	"gitreview/internal/board"
	"gitreview/internal/jobs"
	"gitreview/internal/progress"
	"gitreview/internal/render"
)

// boardFlags are those of every command that asks models. The alias is -m, unless the command needs that for a message.
func boardFlags(modelAlias ...string) []cli.Flag {
	return slices.Concat(seatingFlags(modelAlias...), jobFlags(), []cli.Flag{switchFlag("no-tui", "show progress as plain lines")})
}

// seatingFlags say who sits where.
func seatingFlags(modelAlias ...string) []cli.Flag {
	return []cli.Flag{
		&cli.StringSliceFlag{Name: "model", Aliases: modelAlias, Usage: "ask `PROVIDER[:MODEL]`, such as claude:sonnet; repeat it, or use commas"},
		&cli.StringFlag{Name: "preset", Usage: "take the roles and effort of the preset `NAME`: light, standard or heavy"},
		&cli.IntFlag{Name: "pool", Usage: "seat `N` roles", DefaultText: "the preset's"},
		&cli.StringSliceFlag{Name: "effort", Usage: "how hard models think: `LEVEL`, from minimal to max, or PROVIDER=LEVEL"},
	}
}

// events returns the receiver of a board's news. The display starts with the first, so a run with none shows nothing.
func (c *call) events() func(board.Event) {
	start := sync.OnceValue(func() *progress.Display {
		c.display = progress.New(c.Stderr, progress.Live(c.Stderr) && (c.flags == nil || !c.flags.Bool("no-tui")))
		return c.display
	})
	begun := sync.OnceFunc(jobs.Begun)
	return func(e board.Event) {
		if start().Event(e); e.Chair > 0 {
			begun()
		}
	}
}

// quiet ends the display, before anything else is printed.
func (c *call) quiet() {
	if c.display != nil {
		c.display.Close()
	}
}

// confirm asks a person whether to go past max_tokens.
func (c *call) confirm(tokens int64) bool {
	return c.agrees(fmt.Sprintf("This would send about %d tokens, over max_tokens. Go on?", tokens))
}

// agrees asks a person a question whose answer is no unless they say yes.
func (c *call) agrees(question string) bool {
	if !c.interactive() {
		return false
	}
	reply, _ := progress.Prompt(c.ctx, c.Stdin, c.Stderr, render.Line(question)+" [y/N] ")
	return strings.HasPrefix(strings.ToLower(reply), "y")
}
