package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"gitreview/gate"
	"gitreview/internal/fault"
	"gitreview/internal/format"
	"gitreview/internal/render"
	"gitreview/internal/review"
	"gitreview/internal/subject"
	"gitreview/internal/view"
)

func rootCommand() *command {
	return &command{
		summary: "put a change before several models, and keep what they saw in git notes",
		uses: []Entry{
			{"git review --staged [-- PATHS]", "review what is staged"},
			{"git review diff [--untracked]", "review uncommitted changes"},
			{"git review --base REF [--dirty]", "review this branch, since it left REF"},
			{"git review --rev REV|A..B", "review a commit or a range"},
			{"git review --pr [N|URL] [--publish]", "review a pull request"},
			{"git review --patch FILE|-", "review a patch"},
			{"git review COMMAND -h", "show a command's help"},
		},
		about: `A seat is a model under a role, such as security. What the seats have seen is covered, and is not sent again. A blocker is a serious finding that is still open.
Start with git review doctor, which says what works here, and git review install, after which a commit needs its review.

Exit codes: 0 passed, 1 not passed, 2 wrong usage or input, 3 could not decide, 4 refused to protect your work.`,
		flags: slices.Concat([]cli.Flag{
			switchFlag("staged", "review the index against HEAD"),
			&cli.StringFlag{Name: "base", Usage: "review the commits since the branch left `REF`"},
			switchFlag("dirty", "with --base: include uncommitted changes"),
			untrackedFlag(),
			&cli.StringFlag{Name: "rev", Usage: "review a commit, `REV`, or a range, A..B"},
			&cli.StringFlag{Name: "patch", Usage: "review a patch, `FILE` or - for stdin; it earns no coverage"},
		}, pullFlags("review"), publishFlags(), reviewFlags("m"), resultFlags(), []cli.Flag{switchFlag("version", "print the version")}),
		paths: true, run: runRoot, basis: rootBasis, sub: commands(),
	}
}

func diffCommand() *command {
	return &command{
		name: "diff", args: "[-- PATHS]", summary: "review uncommitted changes to tracked files",
		flags: slices.Concat([]cli.Flag{untrackedFlag()}, reviewFlags("m"), resultFlags()), paths: true, basis: diffBasis,
		run: func(c *call) error {
			return c.review(subject.Scope{Kind: subject.WorkTree, NewFiles: c.flags.Bool("untracked")}, c.request())
		},
	}
}

func untrackedFlag() cli.Flag {
	return switchFlag("untracked", "with uncommitted changes: include files that git does not track")
}

// reviewFlags are those of every command that may run a review.
func reviewFlags(modelAlias ...string) []cli.Flag {
	return append(boardFlags(modelAlias...),
		roleFlag(),
		&cli.StringFlag{Name: "prompt", Usage: "add `TEXT` to the instructions; asks again, and is recorded"},
		&cli.StringFlag{Name: "intent", Usage: "tell the intent role what the change is meant to do, as `TEXT`", DefaultText: "the commit messages"},
		&cli.StringFlag{Name: "validate", Usage: "`WHICH` new findings get a second opinion: blockers, all or none", DefaultText: "blockers"},
		&cli.IntFlag{Name: "chunk-tokens", Usage: "send at most `N` tokens of diff in a call", DefaultText: "the policy's"},
		switchFlag("fresh", "ask again, whatever was seen before"),
		dryRunFlag(),
		switchFlag("offline", "run only the built-in checks, which need no model"),
		switchFlag("pre-commit", "run the repository's own pre-commit hook first"),
		switchFlag("all", "also show findings of low confidence, and earlier ones in full"),
	)
}

func roleFlag() cli.Flag {
	return &cli.StringSliceFlag{Name: "role", Usage: "seat only this `ROLE`, such as security; repeat it, or use commas"}
}

func priorities() []string { return []string{"P0", "P1", "P2", "P3"} }

func resultFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "lens", Usage: "try out the lens in `FILE`; nothing is recorded"},
		visualFlag(),
		formatFlag(),
		switchFlag("answers", "also show each seat's own answer"),
		&cli.StringFlag{Name: "fail-on", Usage: "exit 1 for an open finding of `PRIORITY`, P0 to P3, or worse", DefaultText: "P1"},
		&cli.Float64Flag{Name: "fail-below", Usage: "also exit 1 for a rating under `N`, from 0 to 5", DefaultText: "none"},
	}
}

func (c *call) request() review.Request {
	return review.Request{
		Scope:  subject.Scope{Paths: c.paths},
		Models: c.list("model"), Roles: c.list("role"), Effort: c.list("effort"), Preset: c.flags.String("preset"), Pool: c.flags.Int("pool"),
		Prompt: c.flags.String("prompt"), Intent: c.flags.String("intent"), Lens: c.flags.String("lens"), Images: c.flags.StringSlice("visual"),
		Validate: c.flags.String("validate"), ChunkTokens: c.flags.Int("chunk-tokens"),
		Fresh: c.flags.Bool("fresh"), DryRun: c.flags.Bool("dry-run"), Offline: c.flags.Bool("offline"), PreCommit: c.flags.Bool("pre-commit"),
		Events: c.events(), Output: c.Stderr, Confirm: c.confirm,
	}
}

func runRoot(c *call) error {
	if c.flags.Bool("version") {
		return c.print(func(io.Writer) string { return "git-review " + c.Version + "\n" })
	}
	scope, err := c.scope()
	if err != nil {
		return err
	}
	if pr, err := c.pullRequest(); err != nil {
		return err
	} else if pr.Name != "" && scope.Kind != "" {
		return fault.Usage.Errorf("--pr and --publish review a pull request, against its own base; leave out --%s", scope.Kind)
	} else if pr.Name != "" {
		return c.reviewPull(pr, c.request())
	}
	if scope.Kind == "" {
		return c.menu()
	}
	return c.review(scope, c.request())
}

// scope reads the one flag that selects a change. Its kind is empty if none does.
func (c *call) scope() (scope subject.Scope, err error) {
	for _, kind := range []string{subject.Staged, subject.Branch, subject.Rev, subject.Patch} {
		switch {
		case !c.flags.IsSet(kind):
		case scope.Kind != "":
			return scope, fault.Usage.Errorf("--%s and --%s each select a change; give one", scope.Kind, kind)
		case kind == subject.Staged:
			scope.Kind = kind
		case c.flags.String(kind) == "":
			return scope, fault.Usage.Errorf("--%s is empty; give it a value", kind)
		default:
			scope.Kind, scope.Ref = kind, c.flags.String(kind)
		}
	}
	scope.Dirty, scope.NewFiles = c.flags.Bool("dirty"), c.flags.Bool("untracked")
	switch {
	case scope.Dirty && scope.Kind != subject.Branch:
		err = fault.Usage.Errorf("--dirty goes with --base REF; for uncommitted changes alone, use git review diff")
	case scope.NewFiles && !scope.Dirty:
		err = fault.Usage.Errorf("--untracked needs the working tree; use it with git review diff, or with --base REF --dirty")
	case scope.Kind == subject.Patch:
		scope.Patch, err = c.readPatch(scope.Ref)
	}
	return scope, err
}

// readPatch leaves it to the parser to refuse a patch that is over the limit.
func (c *call) readPatch(name string) (string, error) {
	text, err := c.readInput(name, gate.MaxText)
	if err != nil {
		return "", fault.Usage.Errorf("%w; give --patch a file, or - for stdin", err)
	}
	return text, nil
}

func (c *call) bar() (review.Bar, error) {
	bar := review.Blockers
	if c.flags.IsSet("fail-on") {
		if bar.FailOn = slices.Index(priorities(), strings.ToUpper(c.flags.String("fail-on"))); bar.FailOn < 0 {
			return bar, fault.Usage.Errorf("--fail-on %q is not a priority; use P0, P1, P2 or P3", c.flags.String("fail-on"))
		}
	}
	if bar.FailBelow = c.flags.Float64("fail-below"); !(bar.FailBelow >= 0 && bar.FailBelow <= 5) {
		return bar, fault.Usage.Errorf("--fail-below %v is not a rating; give one from 0 to 5", bar.FailBelow)
	}
	return bar, nil
}

func (c *call) review(scope subject.Scope, req review.Request) error {
	bar, err := c.bar()
	if err != nil {
		return err
	}
	w, err := c.workspace()
	if err != nil {
		return err
	}
	scope.Paths = c.paths
	req.Scope = scope
	report, err := review.Run(c.ctx, w, req)
	if err != nil {
		return err
	}
	return c.conclude(report, bar, report, "")
}

// conclude prints a result that holds a report, with a closing line if there is one, and returns the outcome.
func (c *call) conclude(report *review.Report, bar review.Bar, result any, closing string) error {
	outcome := report.Err(bar)
	if report.BelowBar = outcome != nil && report.Status == review.Pass; report.BelowBar {
		report.Next = "mend or dismiss the advice, and run the same command again; the gate itself does not ask for that"
	}
	c.trim(report)
	text := func(p *render.Page) {
		if view.Review(p, report, c.flags.Bool("all")); closing != "" {
			p.Line("%s", closing)
		}
	}
	if err := c.emitAs(format.OfReview(report), result, text); err != nil {
		return err
	}
	if outcome != nil && report.Status == review.Incomplete && (c.wantsJSON() || c.wantsFormat()) {
		return fmt.Errorf("%s%w", report.Errors[0], outcome)
	}
	return outcome
}

// trim leaves out of a report what was not asked for.
func (c *call) trim(report *review.Report) {
	if !c.flags.Bool("all") {
		report.Fold()
	}
	if !c.flags.Bool("answers") {
		report.Answers = nil
	}
}
