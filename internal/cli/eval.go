package cli

import (
	"cmp"
	"slices"

	"github.com/urfave/cli/v2"

	"gitreview/internal/eval"
	"gitreview/internal/eval/corpus"
	"gitreview/internal/fault"
	"gitreview/internal/review"
	"gitreview/internal/view"
)

func evalCommand() *command {
	const where = "DIR holds the corpus and its results (default: git-review-eval in the git directory)."
	return &command{name: "eval", summary: "measure models and roles on changes whose bugs are known", sub: []*command{
		{
			name: "prepare", args: "[DIR]", maxArgs: 1, summary: "freeze a corpus of changes with known bugs, and clean ones", about: where, run: inCorpus(prepareEval),
			flags: []cli.Flag{
				switchFlag("from-history", "bring back the bugs that this repository's commits fixed"),
				&cli.StringFlag{Name: "rev", Usage: "with --from-history: search back from `REV`", DefaultText: "HEAD"},
				&cli.IntFlag{Name: "bugs", Value: 25, Usage: "with --from-history: take the latest `N` bugs, and as many clean changes"},
				&cli.IntFlag{Name: "commits", Value: 2000, Usage: "with --from-history: search `N` commits"},
				&cli.StringFlag{Name: "from", Usage: "take the cases that `FILE` lists"},
				&cli.StringFlag{Name: "from-martian", Usage: "take Martian's golden comments from `PATH`, a file or a folder"},
				&cli.StringFlag{Name: "clones", Usage: "with --from-martian: the `DIR` that holds the clones, as OWNER/NAME"},
				switchFlag("replace", "replace another corpus in DIR; results of unchanged cases stay"),
			},
		},
		{
			name: "run", args: "[DIR]", maxArgs: 1, summary: "review the cases that a board has not finished", about: where, run: inCorpus(runEval),
			flags: slices.Concat(boardFlags("m"), []cli.Flag{
				&cli.StringSliceFlag{Name: "board", Usage: "run the board `MODEL[,MODEL][@PRESET]`; repeat it for each one to compare"},
				&cli.StringFlag{Name: "judge", Usage: "ask `MODEL` which findings match the issues that have no lines"},
				&cli.IntFlag{Name: "max-cases", Usage: "stop after `N` cases", DefaultText: "all"},
				&cli.IntFlag{Name: "max-tokens", Usage: "start no case that may take this run past `N` input tokens", DefaultText: "max_tokens"},
			}, slices.DeleteFunc(reviewFlags(), func(f cli.Flag) bool {
				return !slices.Contains([]string{"role", "validate", "chunk-tokens", "dry-run"}, f.Names()[0])
			})),
		},
		{
			name: "report", args: "[DIR]", maxArgs: 1, summary: "compare the boards that have run", about: where, run: inCorpus(reportEval),
			flags: []cli.Flag{&cli.StringSliceFlag{Name: "board", Usage: "show only the board of this `NAME` or id; repeat it"}},
		},
		{name: "merge", args: "FILE", maxArgs: 1, summary: "score the merging of findings against labelled ones", run: func(c *call) error {
			if c.arg(0) == "" {
				return fault.Usage.Errorf("no file named; give one of labelled findings, as docs/eval.md describes")
			}
			return show(c, view.Merging)(eval.ScoreMerging(c.arg(0)))
		}},
	}}
}

func inCorpus(run func(c *call, dir string) error) func(*call) error {
	return func(c *call) error {
		for _, name := range []string{"bugs", "commits", "max-cases", "max-tokens"} {
			if c.flags.IsSet(name) && c.flags.Int(name) < 1 {
				return fault.Usage.Errorf("--%s is %d; give 1 or more", name, c.flags.Int(name))
			}
		}
		dir, err := corpus.Locate(c.arg(0))
		if err != nil {
			return err
		}
		return run(c, dir)
	}
}

func prepareEval(c *call, dir string) error {
	req := corpus.Request{
		Dir: dir, Replace: c.flags.Bool("replace"), File: c.flags.String("from"), Martian: c.flags.String("from-martian"), Clones: c.flags.String("clones"),
		Rev: c.flags.String("rev"), Bugs: c.flags.Int("bugs"), Commits: c.flags.Int("commits"),
	}
	history := c.flags.Bool("from-history")
	switch given := slices.DeleteFunc([]bool{history, req.File != "", req.Martian != ""}, func(is bool) bool { return !is }); {
	case len(given) != 1:
		return fault.Usage.Errorf("say where the cases come from; give one of --from-history, --from FILE and --from-martian PATH")
	case (req.Martian == "") != (req.Clones == ""):
		return fault.Usage.Errorf("--from-martian and --clones go together; give both, since the golden comments hold no code")
	case !history && slices.ContainsFunc([]string{"rev", "bugs", "commits"}, c.flags.IsSet):
		return fault.Usage.Errorf("--rev, --bugs and --commits go with --from-history; leave them out")
	}
	return show(c, view.Corpus)(corpus.Prepare(c.ctx, req))
}

func runEval(c *call, dir string) error {
	shared := c.request()
	req := eval.Request{
		Dir: dir, Judge: c.flags.String("judge"), MaxCases: c.flags.Int("max-cases"), MaxTokens: int64(c.flags.Int("max-tokens")),
		DryRun: shared.DryRun, Events: shared.Events,
	}
	shared.Events, shared.Confirm = nil, nil
	for _, text := range c.flags.StringSlice("board") {
		one, err := eval.WithBoard(shared, text)
		if err != nil {
			return err
		}
		req.Boards = append(req.Boards, one)
	}
	if req.Boards == nil {
		req.Boards = []review.Request{shared}
	} else if len(shared.Models) > 0 {
		return fault.Usage.Errorf("-m and --board each name models; give every board as --board MODEL[,MODEL]")
	}
	progress, err := eval.Run(c.ctx, req)
	if err != nil {
		return err
	}
	return cmp.Or(show(c, view.EvalRun)(progress, nil), progress.Err())
}

func reportEval(c *call, dir string) error {
	report, err := eval.ReadReport(dir, c.flags.StringSlice("board"))
	if err != nil {
		return err
	}
	return cmp.Or(show(c, view.EvalReport)(report, nil), report.Err())
}
