//go:build external

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
)

// TestForgeAgainstOpenAPI runs the forge's scripts with every REST request to GitHub validated by its published description.
func TestForgeAgainstOpenAPI(t *testing.T) {
	validate := validator(t)
	for body, valid := range map[string]bool{
		`{"event":"COMMENT","body":"b"}`: true, `{"event":"COMMENTED"}`: false, `{"comments":[{"path":"f"}]}`: false, `{"summary":"b"}`: false,
	} {
		r := httptest.NewRequest(http.MethodPost, "/api/v3/repos/a/b/pulls/1/reviews", nil)
		r.Pattern = "POST /api/v3/repos/{owner}/{repo}/pulls/{pull_number}/reviews"
		r.Header.Set("Content-Type", "application/json")
		for _, name := range []string{"owner", "repo", "pull_number"} {
			r.SetPathValue(name, "1")
		}
		if err := validate(r, []byte(body)); (err == nil) != valid {
			t.Fatalf("the validator says %v of %s", err, body)
		}
	}
	runScripts(t, "forge", withForge(validate))
}

// description finds the npm package beside a node_modules/.bin that is on PATH.
func description(t *testing.T) *openapi3.T {
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		if data, absent := os.ReadFile(filepath.Join(filepath.Dir(dir), "@octokit", "openapi", "generated", "api.github.com.json")); absent == nil {
			doc, err := openapi3.NewLoader().LoadFromData(data)
			if err != nil {
				t.Fatal(err)
			}
			return doc
		}
	}
	t.Fatal("no node_modules/.bin on PATH has @octokit/openapi beside it")
	return nil
}

// validator also refuses the parameters and fields that the description does not name, which OpenAPI would let pass.
func validator(t *testing.T) func(*http.Request, []byte) error {
	doc := description(t)
	return func(r *http.Request, body []byte) error {
		_, path, _ := strings.Cut(r.Pattern, "/api/v3")
		item := doc.Paths.Value(path)
		if item == nil || item.GetOperation(r.Method) == nil {
			return fmt.Errorf("GitHub has no such operation")
		}
		operation, values := item.GetOperation(r.Method), map[string]string{}
		for _, p := range operation.Parameters {
			values[p.Value.Name] = r.PathValue(p.Value.Name)
		}
		for name := range r.URL.Query() {
			if _, named := values[name]; !named {
				return fmt.Errorf("unknown parameter %s", name)
			}
		}
		var fields map[string]any
		_ = json.Unmarshal(body, &fields)
		for name := range fields {
			if operation.RequestBody == nil || operation.RequestBody.Value.Content["application/json"].Schema.Value.Properties[name] == nil {
				return fmt.Errorf("unknown field %s", name)
			}
		}
		r = r.Clone(r.Context())
		r.Body = io.NopCloser(bytes.NewReader(body))
		return openapi3filter.ValidateRequest(r.Context(), &openapi3filter.RequestValidationInput{
			Request: r, PathParams: values, Route: &routers.Route{Spec: doc, Path: path, PathItem: item, Method: r.Method, Operation: operation},
			Options: &openapi3filter.Options{SkipSettingDefaults: true},
		})
	}
}
