package cli

import (
	"cmp"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"gitreview/internal/auth"
	"gitreview/internal/config"
	"gitreview/internal/fault"
	"gitreview/internal/forge"
	"gitreview/internal/render"
	"gitreview/internal/view"
	"gitreview/internal/web"
)

func githubCommand() *command {
	host := &cli.StringFlag{Name: "host", Usage: "use the GitHub at `HOST`", DefaultText: "$GH_HOST, else github.com"}
	storage := storageFlag()
	return &command{name: "github", summary: "publish reviews as a GitHub App of your own", sub: []*command{{
		name: "app", summary: "create, configure or test the app",
		sub: []*command{{
			name: "create", summary: "create a private app in the browser, and store its key", run: onGitHub(createApp),
			flags: []cli.Flag{
				host, storage,
				&cli.StringFlag{Name: "owner", Usage: "create it for `ORGANIZATION`", DefaultText: "your account"},
				switchFlag("no-browser", "only print the address to open"),
				&cli.IntFlag{Name: "port", Usage: "wait for the browser on loopback port `N`", DefaultText: "any"},
				&cli.StringFlag{Name: "code", Usage: "finish with the `CODE` of a redirect that did not arrive"},
			},
		}, {
			name: "configure", args: "--app-id ID --private-key FILE", summary: "store the key of an app that exists", run: onGitHub(configureApp),
			flags: []cli.Flag{
				host, storage,
				&cli.Int64Flag{Name: "app-id", Usage: "the app's `ID`", DefaultText: "none"},
				&cli.StringFlag{Name: "private-key", Usage: "its key's PEM `FILE`, or - for stdin"},
			},
		}, {
			name: "status", summary: "test the stored app", run: onGitHub(appStatus),
			flags: []cli.Flag{host, &cli.StringFlag{Name: "repo", Usage: "also test that it can publish to `OWNER/NAME`"}},
		}, {
			name: "remove", summary: "forget the stored key; the app stays on GitHub", run: onGitHub(removeApp), flags: []cli.Flag{host},
		}},
	}}}
}

// onGitHub makes a command of a function that needs the site.
func onGitHub(run func(*call, forge.Site) error) func(*call) error {
	return func(c *call) error {
		if place := c.flags.String("storage"); place != "" && !slices.Contains(storages(), place) { // a new key cannot be fetched twice
			return fault.Unknown("storage", place, storages())
		}
		user, err := config.Load()
		if err != nil {
			return err
		}
		sites, err := forge.KnownSites(user.Forges)
		if err != nil {
			return err
		}
		site, err := sites.Get(cmp.Or(c.flags.String("host"), os.Getenv("GH_HOST"), "github.com"))
		if err == nil && site.Kind != forge.GitHub {
			err = fault.Usage.Errorf("%s is a GitLab, which has no such apps; use a project access token there", site.Host)
		}
		if err != nil {
			return err
		}
		return run(c, site)
	}
}

func createApp(c *call, site forge.Site) error {
	visit := func(address string) {
		c.notify("To create the app, open " + address)
		if !c.flags.Bool("no-browser") {
			_ = web.Open(address) // the address is on the screen
		}
	}
	return show(c, view.App)(forge.Creation{
		Site: site, Organization: c.flags.String("owner"), Port: c.flags.Int("port"), Code: c.flags.String("code"),
		Storage: auth.Storage(c.flags.String("storage")), Visit: visit, Notify: c.notify,
	}.Run(c.ctx))
}

func configureApp(c *call, site forge.Site) error {
	id, name := c.flags.Int64("app-id"), c.flags.String("private-key")
	if id < 1 || name == "" {
		return fault.Usage.Errorf("this needs --app-id and --private-key; both are on the app's settings page")
	}
	text, err := c.readInput(name, 64<<10)
	if err != nil { // the name is not repeated, since it may be the key itself
		return fault.Usage.Errorf("the key's file cannot be opened; give --private-key a PEM file, or - for stdin")
	}
	app, err := forge.NewApp(site, id, text)
	if err != nil {
		return err
	}
	return show(c, view.App)(app.Configure(c.ctx, auth.Storage(c.flags.String("storage")), c.notify))
}

func appStatus(c *call, site forge.Site) error {
	app, err := forge.LoadApp(site)
	if app == nil {
		return cmp.Or(err, fault.Usage.Errorf("no app is stored for %s; run git review github app create", site.Host))
	}
	return show(c, view.App)(app.Status(c.ctx, c.flags.String("repo"), c.notify))
}

func removeApp(c *call, site forge.Site) error {
	removed, err := forge.RemoveApp(site)
	if err != nil {
		return err
	}
	return c.emit(map[string]any{"v": 1, "removed": removed}, func(p *render.Page) {
		p.Line("%s", map[bool]string{true: "The key is forgotten. The app stays on " + site.Host + " until you delete it there.", false: "No app was stored."}[removed])
	})
}
