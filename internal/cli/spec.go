package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"

	"github.com/urfave/cli/v2"

	"gitreview/internal/render"
	"gitreview/internal/service"
	"gitreview/internal/spec"
	"gitreview/internal/view"
	"gitreview/internal/web/specpage"
)

func specSite() site { return site{name: "spec", port: 7920} }

func specCommand() *command {
	cmd := serving(specSite(), &command{
		name: "spec", args: "[FILE.md]", maxArgs: 1, summary: "review a Markdown spec in a browser, like a pull request", run: serveSpecs, anySettings: true,
		about: "It adds the file to the list of specs, and serves them until it is stopped. Submitted comments go to --exit-on-submit or to git review spec watch.",
		sub: []*command{
			{name: "add", args: "FILE.md...", maxArgs: -1, summary: "put specs on the list that the server shows", run: addSpecs},
			{name: "list", summary: "list the specs, with their URLs if the server is running", run: listSpecs},
			{name: "remove", args: "FILE.md", maxArgs: 1, summary: "take a spec off the list, and keep its comments", run: withSpec(spec.Known, removeSpec)},
			{
				name: "watch", args: "[FILE.md]", maxArgs: 1, summary: "wait for a submitted batch, and print it as one line of JSON", run: watchSpecs,
				about: "A batch that was submitted earlier and never taken is printed at once. With --timeout it exits 3 if none comes.",
				flags: []cli.Flag{switchFlag("follow", "go on, and print each later batch too")},
			},
			{
				name: "reply", args: "ID TEXT", maxArgs: 2, summary: "answer a comment; TEXT may be - for stdin", run: replyToComment,
				flags: []cli.Flag{
					&cli.StringFlag{Name: "spec", Usage: "look for the comment only in `FILE`"},
					&cli.StringFlag{Name: "as", Value: "author", Usage: "sign the reply `NAME`"},
					switchFlag("resolve", "also resolve the comment"),
				},
			},
			{name: "export", args: "FILE.md", maxArgs: 1, summary: "print a spec's comments as JSON", run: withSpec(spec.Known, exportComments)},
			{name: "import", args: "FILE.md COMMENTS.json", maxArgs: 2, summary: "add the comments that a spec lacks; - reads stdin", run: withSpec(spec.Open, importComments)},
		},
	})
	for _, sub := range cmd.sub {
		sub.anySettings = true
		if launch := sub.run; sub.name == "start" || sub.name == "enable" { // a server that is already running shows the file too
			sub.run = func(c *call) error {
				if _, err := c.addGivenSpec(); err != nil {
					return err
				}
				return launch(c)
			}
		}
	}
	// Not for start and enable: in the background nobody would read the batch.
	cmd.flags = append(cmd.flags, switchFlag("exit-on-submit", "print the first submitted batch as one line of JSON, and exit; the URL goes to stderr"))
	return cmd
}

func withSpec(open func(string) (*spec.Spec, error), run func(*call, *spec.Spec) error) func(*call) error {
	return func(c *call) error {
		s, err := open(c.arg(0))
		if err != nil {
			return err
		}
		return run(c, s)
	}
}

// optionalSpec returns nil for no name.
func optionalSpec(open func(string) (*spec.Spec, error), name string) (*spec.Spec, error) {
	if name == "" {
		return nil, nil
	}
	return open(name)
}

func (c *call) addSpec(s *spec.Spec) error {
	from, err := s.Add()
	if from != "" && err == nil {
		c.complain(fmt.Errorf("%s has moved to %s; its comments came with it", from, s.Path))
	}
	return err
}

// addGivenSpec lists the file that is the command's argument, if there is one.
func (c *call) addGivenSpec() (*spec.Spec, error) {
	s, err := optionalSpec(spec.Open, c.arg(0))
	if s != nil && err == nil {
		err = c.addSpec(s)
	}
	return s, err
}

func serveSpecs(c *call) error {
	s, err := c.addGivenSpec()
	if err != nil {
		return err
	}
	path, handler := "/", specpage.New(nil)
	if s != nil {
		if path = specpage.Path(s.ID); c.flags.IsSet("host") { // showing one spec to other people does not show them the rest
			handler = specpage.New(s)
		}
	}
	if !c.flags.Bool("exit-on-submit") {
		return c.serve(c.serverContext(), specSite(), handler, path, c.announce)
	}
	return c.serveUntilSubmit(s, handler, path)
}

// serveUntilSubmit keeps stdout for the batch alone. Ending without one is a failure.
func (c *call) serveUntilSubmit(s *spec.Spec, handler http.Handler, path string) error {
	ctx, stop := context.WithCancel(c.serverContext())
	defer stop()
	var taken chan error
	err := c.serve(ctx, specSite(), handler, path, func(status service.Status) error {
		c.browse(status.URL)
		page := render.NewPage(c.Stderr)
		view.Service(page, status)
		taken = make(chan error, 1)
		go func() { taken <- spec.Await(ctx, s, c.printBatch); stop() }()
		_, _ = io.WriteString(c.Stderr, page.String())
		return nil
	})
	if stop(); taken != nil {
		if waited := <-taken; err == nil {
			return waited
		}
	}
	return err
}

func watchSpecs(c *call) error {
	s, err := optionalSpec(spec.Known, c.arg(0))
	for again := true; again && err == nil; again = c.flags.Bool("follow") {
		err = spec.Await(c.serverContext(), s, c.printBatch)
	}
	return err
}

func (c *call) printBatch(b spec.Batch) error { return c.printJSON(b, "") }

func addSpecs(c *call) error {
	var specs []*spec.Spec
	for i := range max(c.flags.NArg(), 1) {
		s, err := spec.Open(c.arg(i))
		if err != nil {
			return err
		}
		specs = append(specs, s)
	}
	added := map[string]bool{}
	for _, s := range specs {
		if err := c.addSpec(s); err != nil {
			return err
		}
		added[s.ID] = true
	}
	entries, _ := spec.List() // damage to another spec is not this command's failure
	return c.showSpecs(slices.DeleteFunc(entries, func(e spec.Entry) bool { return !added[e.ID] }))
}

func listSpecs(c *call) error {
	entries, damage := spec.List()
	return errors.Join(c.showSpecs(entries), damage)
}

func (c *call) showSpecs(entries []spec.Entry) error {
	status := service.Service{Name: specSite().name}.Status()
	if address, err := url.Parse(status.URL); err == nil && status.Running {
		for i, e := range entries {
			address.Path = specpage.Path(e.ID)
			entries[i].URL = address.String()
		}
	}
	return c.emit(struct {
		V     int          `json:"v"`
		Specs []spec.Entry `json:"specs"`
	}{1, entries}, func(p *render.Page) { view.Specs(p, entries) })
}

func removeSpec(c *call, s *spec.Spec) error {
	if err := s.Remove(); err != nil {
		return err
	}
	return c.emit(struct {
		V       int    `json:"v"`
		Removed string `json:"removed"`
	}{1, s.Path}, func(p *render.Page) { p.Line("Removed %s from the list. Its comments are kept.", s.Path) })
}
