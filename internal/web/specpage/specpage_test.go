package specpage_test

import (
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gitreview/internal/spec"
	"gitreview/internal/web"
	"gitreview/internal/web/specpage"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// folder makes a folder of files, in a folder of its own, and gives the test an empty store.
func folder(t *testing.T, files map[string]string) string {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	dir := filepath.Join(t.TempDir(), "docs")
	check(os.CopyFS(dir, os.DirFS("testdata")))
	for name, content := range files {
		check(os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644))
	}
	return dir
}

func add(dir, name string) *spec.Spec {
	s := must(spec.Open(filepath.Join(dir, name)))
	must(s.Add())
	return s
}

func serve(t *testing.T, only *spec.Spec) *web.Server {
	server := must(web.Listen(web.Options{}))
	done := make(chan error)
	go func() { done <- server.Serve(t.Context(), specpage.New(only)) }()
	t.Cleanup(func() { check(<-done) })
	return server
}

// request is a POST if it has a body.
func request(server *web.Server, path, body, token string) (int, http.Header, string) {
	req := must(http.NewRequest(map[bool]string{true: "GET", false: "POST"}[body == ""], server.Origin()+path, strings.NewReader(body)))
	req.Header.Set("Authorization", "Bearer "+token)
	response, err := http.DefaultClient.Do(req)
	check(err)
	defer response.Body.Close()
	return response.StatusCode, response.Header, string(must(io.ReadAll(response.Body)))
}

func TestOnlyTheSpecsOwnImagesAreServed(t *testing.T) {
	const png = "\x89PNG\r\n\x1a\n"
	dir := folder(t, map[string]string{"shown.png": png, "unused.png": png, "../outside.png": png, "notes.txt": "private"})
	check(os.Symlink("../outside.png", filepath.Join(dir, "link.png")))
	check(os.Symlink("..", filepath.Join(dir, "up")))
	check(os.Symlink("notes.txt", filepath.Join(dir, "notes.svg")))
	refused := []string{"../outside.png", "link.png", "up/outside.png", "notes.txt", "notes.svg", "absent.png", ".", filepath.Join(dir, "shown.png")}
	check(os.WriteFile(filepath.Join(dir, "a.md"), []byte("![](./shown.png) ![](flow.svg) ![]("+strings.Join(refused, ") ![](")+")"), 0o644))
	s, server := add(dir, "a.md"), serve(t, nil)
	get := func(name string) (int, http.Header, string) {
		return request(server, specpage.Path(s.ID)+"image?path="+url.QueryEscape(name), "", tokenOf(server))
	}
	for _, name := range append(refused, "unused.png", "a.md", "") {
		if status, _, _ := get(name); status != 404 {
			t.Errorf("%q: %d", name, status)
		}
	}
	for name, kind := range map[string]string{"shown.png": "image/png", "flow.svg": "image/svg+xml"} {
		if status, h, _ := get(name); status != 200 || h.Get("Content-Type") != kind || !strings.HasSuffix(h.Get("Content-Security-Policy"), "sandbox") {
			t.Errorf("%s: %d %v", name, status, h)
		}
	}

	check(os.WriteFile(filepath.Join(dir, "../outside.md"), []byte("private"), 0o644))
	check(os.Remove(s.Path))
	check(os.Symlink("../outside.md", s.Path))
	if _, _, body := request(server, specpage.Path(s.ID)+"document", "", tokenOf(server)); strings.Contains(body, "private") || !strings.Contains(body, "problem") {
		t.Errorf("a spec that became a link: %s", body)
	}
}

func TestRequests(t *testing.T) {
	dir := folder(t, map[string]string{"other.md": "x", "removed.md": "x"})
	s, other, removed := add(dir, "uploads.md"), add(dir, "other.md"), add(dir, "removed.md")
	check(removed.Remove())
	all, one, page := serve(t, nil), serve(t, s), specpage.Path(s.ID)
	for _, c := range []struct {
		server     *web.Server
		path, body string
		want       int
	}{
		{all, page, "", 200}, {one, page, "", 200}, {all, specpage.Path(other.ID), "", 200}, {one, specpage.Path(other.ID), "", 404},
		{all, specpage.Path(removed.ID), "", 404}, {all, "/s/..%2f..%2fx/", "", 404}, {all, page + "submit", "", 404},
		{all, page + "submit", "{}", 400}, {all, page + "begin", "{", 400}, {all, page + "begin", `{"version":"old","end":3}`, 409},
		{all, page + "save", `{"id":"gone","text":"x"}`, 409}, {all, page + "other", "{}", 404}, {all, page + "begin", "{}", 200},
	} {
		if status, _, body := request(c.server, c.path, c.body, tokenOf(c.server)); status != c.want {
			t.Errorf("%s %s: %d %s", c.path, c.body, status, body)
		}
		if status, _, _ := request(c.server, c.path, c.body, "wrong"); status != 401 {
			t.Errorf("%s without the token: %d", c.path, status)
		}
	}
	if _, _, list := request(one, "/", "", tokenOf(one)); strings.Contains(list, "other.md") || !strings.Contains(list, "uploads.md") {
		t.Errorf("the list of a server for one spec: %s", list)
	}
}

func tokenOf(s *web.Server) string { return strings.TrimPrefix(s.URL(""), s.Origin()+"?token=") }
