package web_test

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"gitreview/internal/web"
)

func serve(t *testing.T, o web.Options) *web.Server {
	t.Helper()
	site := &web.Site{Files: fstest.MapFS{
		"templates/page.html":    {Data: []byte(`{{define "title"}}{{.}}{{end}}{{define "main"}}{{template "part" .}}{{end}}`)},
		"templates/parts/a.html": {Data: []byte(`{{define "part"}}<p>{{.}}</p>{{end}}`)},
		"assets/own.js":          {Data: []byte("export {}")},
	}}
	mux := site.Mux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { site.Render(w, "page", "<b>") })
	mux.HandleFunc("POST /{$}", func(w http.ResponseWriter, r *http.Request) {
		if _, err := io.ReadAll(r.Body); err != nil {
			site.Fail(w, err)
		}
	})
	mux.HandleFunc("GET /events", func(w http.ResponseWriter, r *http.Request) {
		var calls atomic.Int32
		web.Watch(w, r, time.Millisecond, func() (int32, error) { return calls.Add(1) / 3, nil })
	})
	s, err := web.Listen(o)
	if err != nil {
		t.Fatal(err)
	}
	done := make(chan error)
	go func() { done <- s.Serve(t.Context(), mux) }()
	t.Cleanup(func() {
		if err := <-done; err != nil {
			t.Error(err)
		}
	})
	return s
}

type answer struct {
	status int
	header http.Header
	body   string
}

func send(t *testing.T, method, url string, body io.Reader, headers ...string) answer {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), method, url, body)
	if err != nil {
		t.Fatal(err)
	}
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		if req.Header.Set(name, value); name == "Host" {
			req.Host = value
		}
	}
	resp, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(req)
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	text, _ := io.ReadAll(resp.Body)
	return answer{resp.StatusCode, resp.Header, string(text)}
}

func cookieOf(t *testing.T, s *web.Server) string {
	t.Helper()
	cookie, _, _ := strings.Cut(send(t, "GET", s.URL("/"), nil).header.Get("Set-Cookie"), ";")
	return "Cookie: " + cookie
}

func TestGuards(t *testing.T) {
	s, other := serve(t, web.Options{MaxBody: 100}), serve(t, web.Options{})
	cookie, origin, bearer := cookieOf(t, s), "Origin: "+s.Origin(), "Authorization: Bearer "+tokenOf(s)
	large := strings.Repeat("x", 101)
	for _, c := range []struct {
		name, method, path string
		body               io.Reader
		headers            []string
		want               int
	}{
		{"nothing", "GET", "/", nil, nil, 401},
		{"an asset with nothing", "GET", "/assets/base.css", nil, nil, 401},
		{"a wrong token", "GET", "/?token=x", nil, nil, 401},
		{"another server's cookie", "GET", "/", nil, []string{cookieOf(t, other)}, 401},
		{"a token in a write's URL", "POST", "/?token=" + tokenOf(s), nil, []string{origin}, 401},
		{"the cookie", "GET", "/", nil, []string{cookie}, 200},
		{"a tunnel's port", "GET", "/", nil, []string{cookie, "Host: localhost:1"}, 200},
		{"a foreign host", "GET", "/", nil, []string{cookie, "Host: localhost.example.com"}, 403},
		{"a foreign host with the token", "GET", "/?token=" + tokenOf(s), nil, []string{"Host: example.com"}, 403},
		{"our origin", "POST", "/", nil, []string{cookie, origin}, 200},
		{"no origin", "POST", "/", nil, []string{cookie}, 403},
		{"a null origin", "POST", "/", nil, []string{cookie, "Origin: null"}, 403},
		{"another port's origin", "POST", "/", nil, []string{cookie, "Origin: " + other.Origin()}, 403},
		{"a foreign read", "GET", "/", nil, []string{cookie, "Origin: " + other.Origin()}, 403},
		{"a program", "POST", "/", nil, []string{bearer}, 200},
		{"a large body", "POST", "/", strings.NewReader(large), []string{bearer}, 413},
		{"a large body of no stated length", "POST", "/", io.MultiReader(strings.NewReader(large)), []string{bearer}, 413},
		{"a shared asset", "GET", "/assets/base.js", nil, []string{cookie}, 200},
		{"the site's asset", "GET", "/assets/own.js", nil, []string{cookie}, 200},
		{"a template as an asset", "GET", "/assets/..%2Ftemplates%2Fpage.html", nil, []string{cookie}, 404},
	} {
		got := send(t, c.method, s.Origin()+c.path, c.body, c.headers...)
		if got.status != c.want {
			t.Errorf("%s: status %d, want %d", c.name, got.status, c.want)
		}
		if policy := got.header.Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
			t.Errorf("%s: content policy %q", c.name, policy)
		}
	}
}

func TestTokenBecomesCookie(t *testing.T) {
	s, other := serve(t, web.Options{Token: "same"}), serve(t, web.Options{Token: "same"})
	if !strings.HasPrefix(s.Origin(), "http://127.0.0.1:") || s.Exposed() {
		t.Errorf("bound to %s", s.Origin())
	}
	if cookieOf(t, s) == cookieOf(t, other) {
		t.Error("two servers share a cookie")
	}
	for path, want := range map[string]string{"/a%2Fb?q=1&": "/a%2Fb?q=1", "//example.com/?": "/example.com/", `/\example.com?`: "/%5Cexample.com"} {
		got := send(t, "GET", s.Origin()+path+"token=same", nil)
		if got.header.Get("Location") != want || !strings.Contains(got.header.Get("Set-Cookie"), "HttpOnly") {
			t.Errorf("%s: %v", path, got.header)
		}
	}
	if got := send(t, "GET", s.Origin(), nil, cookieOf(t, s)); !strings.Contains(got.body, "<p>&lt;b&gt;</p>") {
		t.Errorf("page: %s", got.body)
	}
}

func TestWatchSendsOnlyChanges(t *testing.T) {
	s := serve(t, web.Options{})
	req, _ := http.NewRequestWithContext(context.WithoutCancel(t.Context()), http.MethodGet, s.Origin()+"/events", nil)
	req.Header.Set("Authorization", "Bearer "+tokenOf(s))
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	var got string
	for lines := bufio.NewScanner(resp.Body); len(got) < 3 && lines.Scan(); {
		if data, ok := strings.CutPrefix(lines.Text(), "data: "); ok {
			got += data
		}
	}
	if got != "012" {
		t.Errorf("got %q", got)
	}
}

func TestBadPort(t *testing.T) {
	if _, err := web.Listen(web.Options{Port: 70000}); err == nil || web.StatusOf(err) != http.StatusBadRequest {
		t.Errorf("got %v", err)
	}
}

func tokenOf(s *web.Server) string { return strings.TrimPrefix(s.URL(""), s.Origin()+"?token=") }
