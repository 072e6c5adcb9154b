// Package cli owns the command line. Each command parses, makes one call, and renders.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"gitreview/internal/board"
	"gitreview/internal/checks"
	"gitreview/internal/completion"
	"gitreview/internal/config"
	"gitreview/internal/fault"
	"gitreview/internal/git"
	"gitreview/internal/proc"
	"gitreview/internal/render"
)

// App is the program's surroundings.
type App struct {
	Version        string
	Source         string // as OWNER/NAME@COMMIT, if it was built from a clone of a repository on GitHub
	Stdin          *os.File
	Stdout, Stderr io.Writer
}

// commands lists every command, in the order of the help.
func commands() []*command {
	return slices.Concat(
		group("Review",
			diffCommand(),
			checkCommand(),
			checkpointCommand(),
			loopCommand(),
		),
		group("Ask a panel",
			askCommand(),
			quorumCommand(),
			brainstormCommand(),
			planCommand(),
			sessionsCommand(),
		),
		group("Judge what runs",
			visualCommand(),
			qaCommand(),
		),
		group("Review a spec",
			specCommand(),
		),
		group("Look up and decide",
			statusCommand(),
			showCommand(),
			logCommand(),
			taskCommand(),
			dismissCommand(),
			reopenCommand(),
			dashboardCommand(),
			waiveCommand(),
			syncCommand(),
		),
		group("Set up",
			installCommand(),
			uninstallCommand(),
			hookCommand(),
			doctorCommand(),
			boardCommand(),
			statCommand(),
			evalCommand(),
			authCommand(),
			configCommand(),
			githubCommand(),
			jobsCommand(),
			mcpCommand(),
			installSkillCommand(),
			completionCommand(),
		),
	)
}

func group(heading string, members ...*command) []*command {
	for _, cmd := range members {
		cmd.group = heading
	}
	return members
}

// command is one verb.
type command struct {
	name, args, summary string
	about               string  // more than the summary, for its own help
	group               string  // the heading that it is listed under
	uses                []Entry // the ways to call it, where args cannot say them
	values              *values // what completion offers for its arguments
	flags               []cli.Flag
	maxArgs             int  // -1 for any number
	paths               bool // it takes paths after --
	run                 func(*call) error
	sub                 []*command

	anySettings bool // it runs even if the user's settings are wrong
	// basis names what a job of this command depends on in the repository, where that is not HEAD and the tracked files.
	// It must leave out whatever the command itself changes, or --wait could not attach again.
	basis func(*call, *workspace) (string, error)
}

// Run runs a command line, without the program's name, and returns the exit code.
func (a *App) Run(ctx context.Context, args []string) int {
	config.Version = a.Version
	c := &call{App: a, ctx: ctx, unlimited: ctx, args: args}
	err := a.dispatch(c)
	if _, byGit := errors.AsType[*git.Error](err); byGit && ctx.Err() != nil { // a terminal's Ctrl-C reaches our git too
		err = context.Cause(ctx)
	}
	if err = errors.Join(err, c.finish(err)); err == nil {
		return 0
	}
	a.complain(err)
	return int(fault.KindOf(err))
}

func (a *App) dispatch(c *call) error {
	if os.Getenv(proc.SeatMarker) != "" {
		return fault.Refused.Errorf("a reviewer may not start git review; answer from what you were shown")
	}
	if len(c.args) > 1 && c.args[0] == "hook" && c.args[1] != "-h" && c.args[1] != "--help" { // every commit waits for this, so it builds no parser
		return runHook(c, c.args[1], c.args[2:])
	}
	if len(c.args) > 0 && c.args[0] == completion.Request {
		return c.complete(c.args[1:])
	}
	root := rootCommand()
	line, err := arrange(root, c.args)
	if err != nil {
		return err
	}
	c.line, c.paths = line, line.paths
	if line.help {
		return c.printHelp(a.Stdout)
	}
	top := c.build(root)
	app := &cli.App{
		Name: "git review", Flags: top.Flags, Commands: top.Subcommands, Action: top.Action, OnUsageError: top.OnUsageError,
		Writer: a.Stdout, ErrWriter: a.Stderr, HideVersion: true, HideHelp: true, DisableSliceFlagSeparator: true,
		ExitErrHandler: func(*cli.Context, error) {},
	}
	return app.RunContext(c.ctx, append([]string{app.Name}, line.words...))
}

// build turns a command into the parser's form.
func (c *call) build(cmd *command) *cli.Command {
	built := &cli.Command{
		Name: cmd.name, ArgsUsage: cmd.args, Flags: cmd.allFlags(), HideHelp: true,
		OnUsageError: func(_ *cli.Context, err error, _ bool) error { return fault.Usage.Errorf("%w; see -h", err) },
		Action: func(parsed *cli.Context) error {
			c.flags = parsed
			if cmd.run == nil {
				_ = c.printHelp(c.Stderr)
				return fault.Usage.Errorf("no command given; add one of those above")
			}
			if err := c.begin(); err != nil {
				return err
			}
			if !cmd.anySettings && !c.flags.Bool("version") {
				if _, err := board.Load(); err != nil {
					return err
				}
			}
			if c.wantsJob(cmd) {
				return c.runAsJob(cmd)
			}
			return cmd.run(c)
		},
	}
	for _, sub := range cmd.sub {
		built.Subcommands = append(built.Subcommands, c.build(sub))
	}
	return built
}

// complain prints an error as one line.
func (a *App) complain(err error) {
	if text := errorLine(err); text != "" {
		_, _ = fmt.Fprintf(a.Stderr, "git review: %s\n", text)
	}
}

func errorLine(err error) string { return render.Line(checks.Mask("", err.Error())) }
