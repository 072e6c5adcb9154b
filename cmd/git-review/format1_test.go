package main

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/rogpeppe/go-internal/txtar"
)

// thaw writes the files of an archive in testdata, such as format1/home, under $WORK. testdata/README.md gives the encoding.
func thaw(ts *testscript.TestScript, _ bool, args []string) {
	archive, err := txtar.ParseFile(filepath.Join("..", "..", "testdata", args[0]+".txtar"))
	ts.Check(err)
	work := ts.Getenv("WORK")
	spec := sha256.Sum256([]byte(filepath.Join(work, "spec.md")))
	places := strings.NewReplacer("@WORK@", work, "@SPEC@", fmt.Sprintf("%.6x", spec))
	for _, f := range archive.Files {
		text, err := url.PathUnescape(strings.TrimSuffix(string(f.Data), "%\n"))
		ts.Check(err)
		path := filepath.Join(work, places.Replace(f.Name))
		ts.Check(os.MkdirAll(filepath.Dir(path), 0o700))
		ts.Check(os.WriteFile(path, []byte(places.Replace(text)), 0o700))
	}
}

// getPage prints a page of a server that the script started, given the server's URL with its token, and a path.
func getPage(ts *testscript.TestScript, _ bool, args []string) {
	_, err := ts.Stdout().Write(request(ts, http.MethodGet, args[0], args[1], ""))
	ts.Check(err)
}
