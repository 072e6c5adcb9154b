package main

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// specSubmit presses Submit on a spec's page, given its URL with the token.
func specSubmit(ts *testscript.TestScript, _ bool, args []string) {
	page, err := url.Parse(args[0])
	ts.Check(err)
	req, err := http.NewRequest(http.MethodPost, "http://"+page.Host+page.Path+"submit", strings.NewReader("{}"))
	ts.Check(err)
	req.Header.Set("Authorization", "Bearer "+page.Query().Get("token"))
	response, err := http.DefaultClient.Do(req)
	ts.Check(err)
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		ts.Fatalf("submit: %s", response.Status)
	}
}
