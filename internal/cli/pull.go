package cli

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"gitreview/internal/board"
	"gitreview/internal/fault"
	"gitreview/internal/format"
	"gitreview/internal/pull"
	"gitreview/internal/render"
	"gitreview/internal/review"
	"gitreview/internal/ship"
	"gitreview/internal/view"
)

// pullFlags select a pull request.
func pullFlags(verb string) []cli.Flag {
	return []cli.Flag{
		optionalFlag{
			StringFlag: &cli.StringFlag{Name: "pr", Usage: verb + " a pull request, `N` or its URL; with no value, this branch's"},
			bare:       pull.Current,
		},
		&cli.StringFlag{Name: "head", Usage: "with --pr: stop unless it is at `COMMIT`, given in full"},
	}
}

func publishFlags() []cli.Flag {
	return []cli.Flag{
		switchFlag("publish", "post the review on the pull request, as a comment"),
		switchFlag("force", "with --pr: review it even if it is closed, a draft or a bot's"),
	}
}

// pullRequest reads the flags about a pull request. The name is empty if they select none.
func (c *call) pullRequest() (req pull.Request, err error) {
	req = pull.Request{Name: c.flags.String("pr"), Head: c.flags.String("head"), Publish: c.flags.Bool("publish"), Force: c.flags.Bool("force"), Prompt: c.interactive(), Notify: c.notify}
	if req.Publish {
		req.Name = cmp.Or(req.Name, pull.Current)
	}
	for _, name := range []string{"pr", "head"} {
		if c.flags.IsSet(name) && c.flags.String(name) == "" {
			return req, fault.Usage.Errorf("--%s is empty; give it a value", name)
		}
	}
	if req.Name == "" && (req.Force || req.Head != "") {
		return req, fault.Usage.Errorf("--force and --head are about a pull request; name it with --pr")
	}
	return req, nil
}

// notify tells the user something that is not a result.
func (c *call) notify(text string) { _, _ = fmt.Fprintln(c.Stderr, errorLine(errors.New(text))) }

func (c *call) reviewPull(req pull.Request, ask review.Request) error {
	bar, err := c.bar()
	if err != nil {
		return err
	}
	w, err := c.workspace()
	if err != nil {
		return err
	}
	req.Notify = func(text string) { ask.Events(board.Event{Kind: board.Notice, Text: errorLine(errors.New(text))}) }
	result, err := pull.Review(c.ctx, w, req, ask)
	if skip, ok := errors.AsType[*pull.Skip](err); ok && c.wantsJSON() {
		return cmp.Or(c.emit(skip, nil), err)
	}
	if err != nil {
		return err
	}
	outcome := c.conclude(result.Report, bar, result, result.Publication.Line())
	if result.Publication == nil || result.Publication.Err == nil {
		return outcome
	}
	if outcome == nil {
		return result.Publication.Err
	}
	return fault.KindOf(outcome).Errorf("%w", result.Publication.Err)
}

func (c *call) checkPull(w *workspace, req pull.Request, check ship.Request) error {
	d, err := pull.Check(c.ctx, w, req, check)
	if err != nil {
		return err
	}
	return cmp.Or(c.emitAs(format.OfCheck(d.Decision), d, func(p *render.Page) { view.Check(p, d.Decision) }), d.Err())
}

// pullBasis is the pull request as it is now, so that a job about an older head is never taken for this one's.
func (c *call) pullBasis(w *workspace, req pull.Request) (string, error) {
	p, err := pull.Read(c.ctx, w, req)
	return fmt.Sprint(p), err
}
