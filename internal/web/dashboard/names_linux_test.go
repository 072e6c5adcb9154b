package dashboard_test

import (
	"net/http"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestOddNamesAndBytesStayText(t *testing.T) {
	f := newFixture(t)
	for _, name := range []string{"a b", "-dash", `"><img src=x>`, "new\nline", "latin\xe9"} {
		f.Write(name, "caf\xe9\r\nBUG \xe9t\xe9\r\n")
	}
	report, iteration := f.review(1)
	f.Commit("odd")
	f.shows(iteration, "a b", "-dash", "&lt;img src=x&gt;", "new line", `latin\xe9`)
	pages := []string{"/", iteration, "/task?name=work", "/findings", "/findings?q=%E9", "/search?q=latin%E9"}
	for _, id := range report.Get("findings.#.id").Array() {
		pages = append(pages, "/finding?id="+id.Str)
	}
	for _, path := range pages {
		status, page := f.send(http.MethodGet, path, nil)
		if status != http.StatusOK || !utf8.ValidString(page) || strings.Contains(page, "<img src=x") {
			t.Errorf("%s: status %d, UTF-8 %v\n%.2000s", path, status, utf8.ValidString(page), page)
		}
	}
}
