// Package specpage owns the pages on which a Markdown spec is reviewed. It is served behind package web's guards.
package specpage

import (
	"embed"
	"encoding/json"
	"html/template"
	"net/http"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"gitreview/internal/fault"
	"gitreview/internal/spec"
	"gitreview/internal/web"
)

//go:embed templates assets
var files embed.FS

const refresh = 300 * time.Millisecond

// imagePolicy keeps an SVG that is opened by itself from running script or fetching anything.
const imagePolicy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox"

type pages struct {
	web.Site
	only  *spec.Spec
	specs sync.Map // by id, since a Spec remembers the versions that its pages show
}

// Path is the address of the page of the spec with an id.
func Path(id string) string { return "/s/" + id + "/" }

// New serves every listed spec, or only the one given.
func New(only *spec.Spec) http.Handler {
	p := &pages{only: only}
	p.Files, p.Funcs = files, template.FuncMap{"base": filepath.Base, "dir": filepath.Dir, "page": Path}
	mux := p.Mux()
	mux.HandleFunc("GET /{$}", p.list)
	mux.HandleFunc("GET /s/{id}/{$}", p.with(p.page, p.Fail))
	mux.HandleFunc("GET /s/{id}/image", p.with(image, fail))
	mux.HandleFunc("GET /s/{id}/document", p.with(content, fail))
	mux.HandleFunc("GET /s/{id}/events", p.with(events, fail))
	mux.HandleFunc("POST /s/{id}/{action}", p.with(act, fail))
	return mux
}

func (p *pages) hides(id string) bool { return p.only != nil && p.only.ID != id }

// with finds the spec that a request is about.
func (p *pages) with(handle func(http.ResponseWriter, *http.Request, *spec.Spec) error, fail func(http.ResponseWriter, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		s, err := spec.Listed(r.PathValue("id"))
		if p.hides(r.PathValue("id")) || err == nil && s == nil {
			err = web.ErrNotFound
		}
		if err == nil {
			kept, _ := p.specs.LoadOrStore(s.ID, s)
			err = handle(w, r, kept.(*spec.Spec))
		}
		if err != nil {
			fail(w, err)
		}
	}
}

func fail(w http.ResponseWriter, err error) { http.Error(w, err.Error(), web.StatusOf(err)) }

func (p *pages) list(w http.ResponseWriter, _ *http.Request) {
	entries, damage := spec.List()
	if p.only != nil {
		damage = nil
	}
	p.Render(w, "list", map[string]any{"Specs": slices.DeleteFunc(entries, func(e spec.Entry) bool { return p.hides(e.ID) }), "Damage": damage})
}

func (p *pages) page(w http.ResponseWriter, _ *http.Request, s *spec.Spec) error {
	d, _ := s.Document() // the state says what is wrong
	p.Render(w, "spec", map[string]any{"Path": s.Path, "Version": d.Version, "HTML": template.HTML(d.HTML)})
	return nil
}

func image(w http.ResponseWriter, r *http.Request, s *spec.Spec) error {
	data, kind, err := s.Image(r.URL.Query().Get("path"))
	if err != nil {
		return web.ErrNotFound
	}
	w.Header().Set("Content-Type", kind)
	w.Header().Set("Content-Security-Policy", imagePolicy)
	_, _ = w.Write(data) // the client has gone
	return nil
}

// content answers with the document and the state that fits it.
func content(w http.ResponseWriter, _ *http.Request, s *spec.Spec) error {
	state, d, err := s.State()
	if err != nil {
		return err
	}
	return answer(w, map[string]any{"state": state, "html": d.HTML})
}

func events(w http.ResponseWriter, r *http.Request, s *spec.Spec) error {
	web.Watch(w, r, refresh, func() (spec.State, error) {
		state, _, err := s.State()
		if err != nil {
			state.Problem = err.Error()
		}
		return state, nil
	})
	return nil
}

// act makes one change, and answers with the state after it.
func act(w http.ResponseWriter, r *http.Request, s *spec.Spec) (err error) {
	var in struct {
		ID   string   `json:"id"`
		Seen []string `json:"seen"`
		spec.Selection
		spec.Writing
	}
	if err := json.NewDecoder(r.Body).Decode(&in); err != nil {
		return fault.Usage.Errorf("%w; reload the page", err)
	}
	switch action := r.PathValue("action"); action {
	case "begin":
		in.ID, err = s.Begin(in.ID, in.Selection)
	case "keep":
		err = s.Keep(in.ID, in.Writing, in.Seen...)
	case "discard":
		err = s.Discard(in.ID, in.Seen...)
	case "save":
		err = s.Save(in.ID, in.Writing, in.Seen...)
	case "resolve", "reopen":
		err = s.Resolve(in.ID, action == "resolve")
	case "delete":
		err = s.Delete(in.ID)
	case "submit":
		err = s.Submit()
	default:
		err = web.ErrNotFound
	}
	if err != nil {
		return err
	}
	state, _, err := s.State()
	if err != nil {
		return err
	}
	return answer(w, map[string]any{"state": state, "id": in.ID})
}

func answer(w http.ResponseWriter, value any) error {
	w.Header().Set("Content-Type", "application/json")
	return json.NewEncoder(w).Encode(value)
}
