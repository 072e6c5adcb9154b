package cli

import (
	"io"

	"github.com/urfave/cli/v2"

	"gitreview/gate"
	"gitreview/internal/fault"
	"gitreview/internal/pushgate"
	"gitreview/internal/render"
	"gitreview/internal/share"
	"gitreview/internal/view"
)

func syncCommand() *command {
	return &command{
		name: "sync", args: "[REMOTE]", maxArgs: 1, values: remotes(), summary: "share review records: fetch a remote's, and push those about its commits",
		about: "Records about work that the remote lacks stay here, so push your commits first.",
		flags: []cli.Flag{
			switchFlag("fetch-only", "push nothing"),
			switchFlag("all", "push every record, also those about work that the remote lacks"),
			switchFlag("dry-run", "say what would be fetched and pushed, and change no record"),
		},
		run: inWorkspace(func(c *call, w *workspace) error {
			return show(c, view.Synced)(share.Sync(c.ctx, w, share.Request{
				Remote: c.arg(0), FetchOnly: c.flags.Bool("fetch-only"), All: c.flags.Bool("all"), DryRun: c.flags.Bool("dry-run"), Prompt: c.interactive(),
			}))
		}),
	}
}

// runPrePush takes git's arguments: the remote's name, or its URL if it has none, comes first.
func runPrePush(c *call, args []string) error {
	if render.IsTerminal(c.Stdin) {
		return fault.Usage.Errorf("hook pre-push is for git to call; to see what it would say, run git review check")
	}
	input, err := c.readInput("-", gate.MaxText)
	if err != nil {
		return err
	}
	if len(input) > gate.MaxText {
		return fault.Usage.Errorf("the list of refs is over the limit of 64 MiB; push fewer at once")
	}
	req := share.Request{Prompt: render.IsTerminal(c.Stderr)}
	if len(args) > 0 {
		req.Remote = args[0]
	}
	out, err := pushgate.Hook(c.ctx, req, input)
	if err != nil {
		c.complain(err)
		err = fault.KindOf(err).Silent()
	}
	page := render.NewPage(c.Stderr)
	view.PrePush(page, out)
	_, _ = io.WriteString(c.Stderr, page.String())
	return err
}
