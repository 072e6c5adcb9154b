package cli

import (
	"context"

	"github.com/urfave/cli/v2"

	"gitreview/backends"
	"gitreview/internal/auth"
	"gitreview/internal/board"
	"gitreview/internal/fault"
	"gitreview/internal/render"
	"gitreview/internal/view"
)

func authCommand() *command {
	return &command{
		name: "auth", summary: "store API keys, and sign in to agent CLIs", about: "With no command it is git review auth status.", run: runAuthStatus,
		sub: []*command{
			{name: "status", args: "[PROVIDER]", maxArgs: 1, values: providers(), summary: "show each provider's state, and where its key comes from", run: runAuthStatus},
			{
				name: "set-key", args: "PROVIDER", maxArgs: -1, values: providers(), summary: "store a key, read from the terminal or from stdin",
				about: "The key is used only for the address that the provider has now.",
				flags: []cli.Flag{storageFlag()},
				run:   runSetKey,
			},
			{name: "login", args: "PROVIDER", maxArgs: 1, values: providers(), summary: "run an agent CLI's own login", run: changesLogin(auth.Login)},
			{name: "logout", args: "PROVIDER", maxArgs: 1, values: providers(), summary: "remove a stored key, or run an agent CLI's own logout", run: changesLogin(auth.Logout)},
		},
	}
}

func storages() []string { return []string{string(auth.Auto), string(auth.Keyring), string(auth.File)} }

func storageFlag() cli.Flag {
	return &cli.StringFlag{Name: "storage", Usage: "keep the key in `PLACE`: auto, keyring or file", Value: string(auth.Auto)}
}

func runAuthStatus(c *call) error {
	b, err := board.Load()
	if err != nil {
		return err
	}
	reports, err := b.Examine(c.ctx, c.flags.Args().Slice()...)
	if err != nil {
		return err
	}
	return c.emit(struct {
		V         int                    `json:"v"`
		Providers []board.ProviderReport `json:"providers"`
	}{1, reports}, func(p *render.Page) { view.Providers(p, reports) })
}

func runSetKey(c *call) error {
	if c.flags.NArg() > 2 || c.flags.NArg() == 2 && c.arg(1) != "-" { // the error must not repeat it
		return fault.Usage.Errorf("a key on the command line would stay in the shell's history; leave it out, and type it or pipe it in")
	}
	return changesLogin(func(ctx context.Context, p backends.Provider, s auth.Streams) (string, error) {
		return auth.SetKey(ctx, p, auth.Storage(c.flags.String("storage")), s)
	})(c)
}

// changesLogin makes a command of a function that acts on the named provider and says what it did.
func changesLogin(change func(context.Context, backends.Provider, auth.Streams) (string, error)) func(*call) error {
	return func(c *call) error {
		if c.arg(0) == "" {
			return fault.Usage.Errorf("no provider named; give one that git review auth status lists")
		}
		b, err := board.Load()
		if err != nil {
			return err
		}
		p, err := b.Provider(c.arg(0))
		if err != nil {
			return err
		}
		streams := auth.Streams{In: c.Stdin, Out: c.Stdout, Err: c.Stderr}
		if c.wantsJSON() {
			streams.Out = c.Stderr
		}
		done, err := change(c.ctx, p, streams)
		if err != nil {
			return err
		}
		return c.emit(struct {
			V        int    `json:"v"`
			Provider string `json:"provider"`
			Message  string `json:"message"`
		}{1, p.Name, done}, func(page *render.Page) { page.Prose(0, render.Plain, "", done) })
	}
}
