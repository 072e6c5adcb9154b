package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"gitreview/internal/fault"
	"gitreview/internal/format"
	"gitreview/internal/progress"
	"gitreview/internal/render"
	"gitreview/internal/subject"
)

// call is one run of a command.
type call struct {
	*App
	ctx   context.Context
	args  []string // as given
	flags *cli.Context
	paths []string // after --

	line      line
	unlimited context.Context // ctx without the time limit

	file     *output // -o
	emitted  bool
	display  *progress.Display
	cleanups []func()
}

// longest is the most that any run may take.
const longest = 4 * time.Hour

func sharedFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "C", Usage: "run as if started in `DIR`"},
		&cli.StringFlag{Name: "task", Usage: "work under the task `CODE`, such as T-12 (default: $REVIEW_TASK_CODE, else the branch's name)"},
		switchFlag("json", "print the result as JSON"),
		&cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: "also write the result to `FILE`"},
		&cli.DurationFlag{Name: "timeout", Usage: "give up after `DURATION`, such as 90s", DefaultText: "4h, the most"},
	}
}

func switchFlag(name, usage string) cli.Flag {
	return &cli.BoolFlag{Name: name, Usage: usage, DisableDefaultText: true}
}

// begin acts on the shared flags.
func (c *call) begin() (err error) {
	if dir := c.flags.String("C"); dir != "" {
		if err := os.Chdir(dir); err != nil {
			return fault.Usage.Errorf("%w; give -C a directory", err)
		}
	}
	if name := c.flags.String("output"); name != "" {
		if reader := c.readsFrom(name); reader != "" {
			return fault.Usage.Errorf("-o would overwrite %s, which %s reads; give -o another file", name, reader)
		}
		if c.file, err = openOutput(name); err != nil {
			return fault.Usage.Errorf("%w; give -o a file that can be written", err)
		}
	}
	limit := longest
	if c.flags.IsSet("timeout") {
		if limit = c.flags.Duration("timeout"); limit <= 0 || limit > longest {
			return fault.Usage.Errorf("--timeout %v is not above zero and within the limit of 4h; give one such as 10m", limit)
		}
	}
	c.limit(limit)
	return c.checkFormat()
}

// readsFrom returns the flag or command, if any, that names a file as this run's input.
func (c *call) readsFrom(name string) string {
	target, absent := os.Stat(name)
	if absent != nil {
		return ""
	}
	isTarget := func(input string) bool {
		info, err := os.Stat(input)
		return err == nil && os.SameFile(info, target)
	}
	for _, flag := range []string{"file", "patch", "lens", "visual", "before", "config", "suites"} {
		if isTarget(c.flags.String(flag)) || slices.ContainsFunc(c.flags.StringSlice(flag), isTarget) {
			return "--" + flag
		}
	}
	if usage := c.flags.Command.ArgsUsage; (strings.Contains(usage, "FILE") || usage == "IMAGE") && slices.ContainsFunc(c.flags.Args().Slice(), isTarget) {
		return spelled(c.line.names)
	}
	return ""
}

func (c *call) limit(d time.Duration) {
	ctx, cancel := context.WithTimeoutCause(c.ctx, d, fault.Undecided.Errorf("the time limit of %v ran out", d))
	c.ctx, c.cleanups = ctx, append(c.cleanups, cancel)
}

// finish releases what the call holds. A script that asked for JSON, or another format, gets some even from a failure.
func (c *call) finish(failure error) (err error) {
	c.quiet()
	if failure != nil {
		c.spareOutput()
	}
	if failure != nil && !c.emitted && (c.wantsJSON() || c.wantsFormat()) && errorLine(failure) != "" {
		err = c.emitAs(format.OfFailure(errorLine(failure)), struct {
			V     int    `json:"v"`
			Error string `json:"error"`
			Exit  int    `json:"exit"`
		}{1, errorLine(failure), int(fault.KindOf(failure))}, nil)
	}
	for _, cleanup := range slices.Backward(c.cleanups) {
		cleanup()
	}
	if c.file != nil && err == nil {
		err = c.file.finish()
	}
	return err
}

func (c *call) wantsJSON() bool {
	return c.flags != nil && (c.flags.Bool("json") || c.flags.String("format") == "json")
}

// arg returns the nth argument, or "".
func (c *call) arg(n int) string { return c.flags.Args().Get(n) }

// list returns a flag that may be repeated, or hold several values with commas between.
func (c *call) list(name string) (values []string) {
	for _, given := range c.flags.StringSlice(name) {
		for value := range strings.SplitSeq(given, ",") {
			if value = strings.TrimSpace(value); value != "" && !slices.Contains(values, value) {
				values = append(values, value)
			}
		}
	}
	return values
}

// workspace opens the repository, under the task that --task names.
func (c *call) workspace() (*subject.Workspace, error) { return c.workspaceFor("") }

// workspaceFor is workspace for a command that also takes the task as an argument.
func (c *call) workspaceFor(task string) (*subject.Workspace, error) {
	flag := c.flags.String("task")
	if task == "" {
		task = flag
	} else if flag != "" && strings.TrimLeft(flag, "#") != strings.TrimLeft(task, "#") {
		return nil, fault.Usage.Errorf("two tasks are named, %q and %q; give one", task, flag)
	}
	w, err := subject.Open(".", task)
	if err == nil {
		c.cleanups = append(c.cleanups, w.Close)
	}
	return w, err
}

// emit prints a result: as JSON if that was asked for, otherwise as text.
func (c *call) emit(result any, text func(*render.Page)) error {
	if !c.wantsJSON() {
		return c.print(func(w io.Writer) string {
			page := render.NewPage(w)
			text(page)
			return page.String()
		})
	}
	if render.IsTerminal(c.Stdout) {
		return c.printJSON(result, "  ")
	}
	return c.printJSON(result, "")
}

// printJSON prints a result as JSON: on one line, unless it is given an indent.
func (c *call) printJSON(result any, indent string) error {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	if err := encoder.Encode(result); err != nil {
		return err
	}
	return c.print(func(io.Writer) string { return render.JSON(data.String()) })
}

// print writes a result to stdout and to the file of -o, each in the form that suits it.
func (c *call) print(form func(io.Writer) string) error {
	c.quiet()
	c.emitted = true
	if c.file != nil {
		if err := c.file.put(form(c.file.File)); err != nil {
			return err
		}
	}
	_, err := io.WriteString(c.Stdout, form(c.Stdout))
	return err
}

// show is emit for the usual case: a use case's result and error, and its view.
func show[T any](c *call, view func(*render.Page, T)) func(T, error) error {
	return func(result T, err error) error {
		if err != nil {
			return err
		}
		return c.emit(result, func(p *render.Page) { view(p, result) })
	}
}

// interactive says whether a person is there to ask.
func (c *call) interactive() bool { return render.IsTerminal(c.Stdin) && render.IsTerminal(c.Stderr) }

type workspace = subject.Workspace

// inWorkspace makes a command of a function that needs the repository.
func inWorkspace(run func(*call, *workspace) error) func(*call) error {
	return func(c *call) error {
		w, err := c.workspace()
		if err != nil {
			return err
		}
		return run(c, w)
	}
}
