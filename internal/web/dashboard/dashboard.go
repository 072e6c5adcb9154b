// Package dashboard owns the pages of git review dashboard. Each request opens a workspace, makes one call to a use
// case that the command line shares, and renders. Every page and form works without JavaScript.
package dashboard

import (
	"embed"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"strconv"
	"time"

	"gitreview/gate"
	"gitreview/internal/git"
	"gitreview/internal/live"
	"gitreview/internal/overview"
	"gitreview/internal/subject"
	"gitreview/internal/web"
	"gitreview/notes"
)

//go:embed templates assets
var files embed.FS

type dashboard struct {
	dir  string
	site *web.Site
}

// New returns the dashboard of the repository at dir. It must be served by a web.Server, whose guards it relies on.
func New(dir string) http.Handler {
	d := &dashboard{dir, &web.Site{Files: files, Funcs: funcs(), Plain: true}}
	mux := d.site.Mux()
	mux.Handle("GET /{$}", d.page("tasks", tasksPage))
	mux.Handle("GET /task", d.page("task", taskPage))
	mux.Handle("GET /iteration", d.page("iteration", iterationPage))
	mux.Handle("GET /transcript", d.page("transcript", transcriptPage))
	mux.Handle("GET /findings", d.page("findings", findingsPage))
	mux.Handle("GET /finding", d.page("finding", findingPage))
	mux.Handle("GET /usage", d.page("usage", usagePage))
	mux.Handle("GET /panels", d.page("panels", panelsPage))
	mux.Handle("GET /panel", d.page("panel", panelPage))
	mux.Handle("GET /search", d.page("search", searchPage))
	mux.Handle("GET /running", d.page("running", func(*subject.Workspace, query) (any, error) { return nil, nil }))
	mux.HandleFunc("GET /events", d.events)
	mux.Handle("POST /decide", d.action(decide))
	mux.Handle("POST /vote", d.action(vote))
	mux.Handle("POST /link", d.action(link))
	return mux
}

// page is what every template gets.
type page struct {
	Name    string
	Repo    string
	Query   query
	State   state
	Running []live.Run
	Data    any
}

func (d *dashboard) page(name string, read func(*subject.Workspace, query) (any, error)) http.Handler {
	return d.inWorkspace(func(out http.ResponseWriter, r *http.Request, w *subject.Workspace) (err error) {
		p := page{Name: name, Repo: filepath.Base(d.dir), Query: query{r.URL.Query()}, Running: live.Running(w.Repo)}
		if p.State, err = stateOf(w.Repo, p.Running); err != nil { // first, so that no change can slip by unnoticed
			return err
		}
		if p.Data, err = read(w, p.Query); err == nil {
			d.site.Render(out, name, p)
		}
		return err
	})
}

func (d *dashboard) inWorkspace(serve func(http.ResponseWriter, *http.Request, *subject.Workspace) error) http.Handler {
	return http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		w, err := subject.Open(d.dir, "")
		if err == nil {
			defer w.Close()
			err = serve(out, r, w)
		}
		if errors.Is(err, overview.ErrUnknown) {
			err = fmt.Errorf("%w: %w", web.ErrNotFound, err)
		}
		if err != nil {
			d.site.Fail(out, err)
		}
	})
}

// state tells a page whether it is out of date. Each field is a digest.
type state struct {
	Refs    string `json:"refs"`
	Running string `json:"running"`
}

func stateOf(repo *git.Repo, running []live.Run) (state, error) {
	refs, err := repo.Refs("refs/heads", "refs/remotes", notes.Ref)
	return state{gate.Digest(16, fmt.Sprint(refs)), gate.Digest(16, fmt.Sprint(running))}, err
}

func (d *dashboard) events(out http.ResponseWriter, r *http.Request) {
	repo := git.At(d.dir)
	defer repo.Close()
	web.Watch(out, r, time.Second, func() (state, error) { return stateOf(repo, live.Running(repo)) })
}

// query is a page's parameters.
type query struct{ url.Values }

// Number returns a parameter that counts from 0. Anything else is 0.
func (q query) Number(name string) int {
	n, _ := strconv.Atoi(q.Get(name))
	return min(max(n, 0), 1<<20)
}

// With returns the address of this page with one parameter changed, from its first page.
func (q query) With(name string, value any) string {
	changed := url.Values{}
	for key := range q.Values {
		if key != "page" && q.Get(key) != "" {
			changed.Set(key, q.Get(key))
		}
	}
	if changed.Set(name, fmt.Sprint(value)); changed.Get(name) == "" {
		changed.Del(name)
	}
	return "?" + changed.Encode()
}
