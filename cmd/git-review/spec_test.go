package main

import (
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// specSubmit presses Submit on a spec's page, given its URL with the token.
func specSubmit(ts *testscript.TestScript, _ bool, args []string) {
	request(ts, http.MethodPost, args[0], "submit", "{}")
}

// request asks for a path under a URL that holds its server's token, and returns the answer.
func request(ts *testscript.TestScript, method, address, path, body string) []byte {
	base, err := url.Parse(address)
	ts.Check(err)
	req, err := http.NewRequest(method, "http://"+base.Host+base.Path+path, strings.NewReader(body))
	ts.Check(err)
	req.Header.Set("Authorization", "Bearer "+base.Query().Get("token"))
	response, err := http.DefaultClient.Do(req)
	ts.Check(err)
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		ts.Fatalf("%s: %s", path, response.Status)
	}
	answer, err := io.ReadAll(response.Body)
	ts.Check(err)
	return answer
}
