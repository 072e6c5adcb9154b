package web

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"html/template"
	"io"
	"io/fs"
	"net/http"
	"path"
	"strings"
	"sync"
	"time"

	"gitreview/internal/checks"
	"gitreview/internal/render"
)

//go:embed layout.html assets
var shared embed.FS

// Site is a front end's embedded files. Nothing is parsed until a page is asked for.
//
// templates/NAME.html is a page. It defines "title" and "main", and may define these too, as may templates/parts/*.html,
// which every page sees: "head" (more stylesheets and scripts), "brand" (the text beside the logo) and "nav" (the rest of the top bar).
// Files in assets/ are served under /assets/, beside base.css and base.js.
type Site struct {
	Files fs.FS
	Funcs template.FuncMap
	// Plain spells out control and direction characters wherever they are in a page. It suits one that only shows text.
	Plain bool

	pages sync.Map
}

// Mux returns a router that serves the assets, and a page of the site for any address that it is not taught.
func (s *Site) Mux() *http.ServeMux {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /assets/{name}", s.asset)
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) { s.Fail(w, ErrNotFound) })
	return mux
}

// Render answers with a page, or with an error and no part of it.
func (s *Site) Render(w http.ResponseWriter, name string, data any) {
	page, err := s.page(name)
	if err == nil {
		err = s.write(w, http.StatusOK, page, data)
	}
	if err != nil {
		s.Fail(w, err)
	}
}

// Fail answers with a page that says what went wrong.
func (s *Site) Fail(w http.ResponseWriter, cause error) {
	status, text := StatusOf(cause), render.Line(checks.Mask("", cause.Error()))
	page, err := template.ParseFS(shared, "layout.html")
	if err != nil || s.write(w, status, page, struct{ Status, Text string }{http.StatusText(status), text}) != nil {
		http.Error(w, text, status)
	}
}

func (s *Site) write(w http.ResponseWriter, status int, page *template.Template, data any) error {
	var body strings.Builder
	if err := page.Execute(&body, data); err != nil {
		return err
	}
	text := body.String()
	if s.Plain {
		text = render.Text(text)
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = io.WriteString(w, text) // the client has gone
	return nil
}

func (s *Site) page(name string) (*template.Template, error) {
	if page, ok := s.pages.Load(name); ok {
		return page.(*template.Template), nil
	}
	page, err := template.New("layout.html").Funcs(s.Funcs).ParseFS(shared, "layout.html")
	if err != nil {
		return nil, err
	}
	parts, _ := fs.Glob(s.Files, "templates/parts/*.html") // the pattern is valid
	if page, err = page.ParseFS(s.Files, append(parts, "templates/"+name+".html")...); err != nil {
		return nil, err
	}
	s.pages.Store(name, page)
	return page, nil
}

func (s *Site) asset(w http.ResponseWriter, r *http.Request) {
	name := "assets/" + r.PathValue("name")
	data, err := fs.ReadFile(s.Files, name)
	if err != nil {
		data, err = shared.ReadFile(name)
	}
	if err != nil {
		s.Fail(w, ErrNotFound)
		return
	}
	// Windows takes these types from its registry, where they are often wrong.
	if kind, ok := map[string]string{".js": "text/javascript", ".css": "text/css"}[path.Ext(name)]; ok {
		w.Header().Set("Content-Type", kind+"; charset=utf-8")
	}
	w.Header().Set("Cache-Control", "private, no-cache")
	w.Header().Set("ETag", fmt.Sprintf(`"%x"`, sha256.Sum256(data)))
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(data))
}
