// Package forgetest is a GitHub and a GitLab on loopback, for tests. Both serve the pull requests of one bare
// repository, acme/shop, and refuse what the real ones are known to refuse.
package forgetest

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"gitreview/internal/proc"
)

// Forge is the fake. A token "token-NAME" is the user NAME's, and "actions" is a workflow's.
type Forge struct {
	*httptest.Server
	// Validate, if set, sees each request to GitHub's API, with its route in Pattern.
	Validate func(r *http.Request, body []byte) error

	repo    string
	mu      sync.Mutex
	state   State
	pulls   map[int]Pull
	replies []Reply
	app     app
}

// Pull is a pull request. Its head is whatever the repository has under refs/pull/N/head.
type Pull struct {
	Title, Body, State, Base, BaseCommit, Branch, Owner string
	Draft, Bot                                          bool
}

// State is what the forge has been sent.
type State struct {
	Requests []string `json:"requests"` // method, path, token and status
	Reviews  []Review `json:"reviews"`  // on GitLab each note is one
	Faults   []string `json:"faults"`   // requests that no client should make
}

// Review is a posted text.
type Review struct {
	Pull     int       `json:"pull"`
	User     string    `json:"user"`
	Event    string    `json:"event"`
	Commit   string    `json:"commit_id"`
	Body     string    `json:"body"`
	Comments []Comment `json:"comments"`
}

// Comment is a text on lines.
type Comment struct {
	Path      string `json:"path"`
	Body      string `json:"body"`
	StartLine int    `json:"start_line,omitempty"`
	Line      int    `json:"line"`
	OldLine   int    `json:"old_line,omitempty"`
}

// Reply takes over the next request whose method and path match a pattern.
type Reply struct {
	Match   *regexp.Regexp
	Status  int // 0 drops the connection
	Message string
	Header  http.Header
	Landed  bool // the request takes effect all the same
}

// Start serves the bare repository at a path.
func Start(repo string) *Forge {
	f := &Forge{repo: repo, pulls: map[int]Pull{}}
	mux := http.NewServeMux()
	for _, routes := range []map[string]handler{f.gitHub(), f.gitHubApps(), f.gitLab()} {
		for pattern, h := range routes {
			mux.HandleFunc(pattern, f.serve(h))
		}
	}
	mux.HandleFunc("/", f.serve(func(c *call) (int, any) {
		f.state.Faults = append(f.state.Faults, "no such route: "+c.Method+" "+c.URL.Path)
		return refuse(http.StatusNotFound, "Not Found")
	}))
	f.Server = httptest.NewServer(mux)
	return f
}

// Edit changes a pull request, or opens it.
func (f *Forge) Edit(number int, change func(*Pull)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	p := cmp.Or(f.pulls[number], Pull{Title: "A change", State: "open", Base: "main", Branch: "topic", Owner: "acme", BaseCommit: f.git("rev-parse", "main")})
	change(&p)
	f.pulls[number] = p
}

// Add records a review as if it had been posted.
func (f *Forge) Add(r Review) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.state.Reviews = append(f.state.Reviews, r)
}

// Queue adds a reply.
func (f *Forge) Queue(r Reply) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.replies = append(f.replies, r)
}

// Take returns the state, with the requests since the last call. A reply that is still queued is a fault.
func (f *Forge) Take() State {
	f.mu.Lock()
	defer f.mu.Unlock()
	s := State{append([]string{}, f.state.Requests...), append([]Review{}, f.state.Reviews...), slices.Clone(f.state.Faults)}
	for _, r := range f.replies {
		s.Faults = append(s.Faults, "unused reply to "+r.Match.String())
	}
	f.state.Requests = nil
	return s
}

type call struct {
	*http.Request
	header      http.Header // of the answer
	body        []byte
	token, user string
	number      int
}

type (
	handler func(*call) (status int, answer any)
	object  = map[string]any
)

func refuse(status int, message string) (int, any) { return status, object{"message": message} }

func (f *Forge) serve(h handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		f.mu.Lock()
		defer f.mu.Unlock()
		c := &call{Request: r, header: w.Header(), token: strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")}
		c.body, _ = io.ReadAll(r.Body)
		c.number, _ = strconv.Atoi(r.PathValue("pull_number"))
		if f.Validate != nil && strings.HasPrefix(r.URL.Path, "/api/v3/") {
			if err := f.Validate(r, c.body); err != nil {
				f.state.Faults = append(f.state.Faults, fmt.Sprintf("%s %s: %v", r.Method, r.URL, err))
			}
		}
		status, answer := f.answer(c, h)
		f.state.Requests = append(f.state.Requests, fmt.Sprintf("%s %s %.20s %d", r.Method, r.URL.Path, cmp.Or(c.token, "-"), status))
		if status == 0 {
			panic(http.ErrAbortHandler)
		}
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(answer)
	}
}

func (f *Forge) answer(c *call, h handler) (int, any) {
	c.user = f.userOf(c.token)
	if i := slices.IndexFunc(f.replies, func(r Reply) bool { return r.Match.MatchString(c.Method + " " + c.URL.Path) }); i >= 0 {
		reply := f.replies[i]
		if f.replies = slices.Delete(f.replies, i, i+1); reply.Landed {
			h(c)
		}
		for name, values := range reply.Header {
			c.header[name] = values
		}
		return refuse(reply.Status, reply.Message)
	}
	_, known := f.pulls[c.number]
	switch {
	case c.user == "" && c.token != "":
		return refuse(http.StatusUnauthorized, "Bad credentials")
	case c.number != 0 && !known:
		return refuse(http.StatusNotFound, "Not Found")
	case c.number != 0 && c.Method == http.MethodPost && c.user == "":
		return refuse(http.StatusUnauthorized, "Requires authentication")
	}
	return h(c)
}

func (f *Forge) userOf(token string) string {
	if name, ok := strings.CutPrefix(token, "token-"); ok {
		return name
	}
	if token == "actions" {
		return "github-actions[bot]"
	}
	return f.app.userOf(token)
}

// page answers with one page of a list, and says where the next is, in both forges' ways.
func page(c *call, all []object) (int, any) {
	size, _ := strconv.Atoi(cmp.Or(c.FormValue("per_page"), "20"))
	n, _ := strconv.Atoi(cmp.Or(c.FormValue("page"), "1"))
	if n*size < len(all) {
		c.header.Set("Link", fmt.Sprintf(`<http://%s%s?page=%d>; rel="next"`, c.Host, c.URL.Path, n+1))
		c.header.Set("X-Next-Page", strconv.Itoa(n+1))
	}
	return http.StatusOK, append([]object{}, all[min((n-1)*size, len(all)):min(n*size, len(all))]...)
}

func (f *Forge) git(args ...string) string {
	var out bytes.Buffer
	_ = proc.Run(context.Background(), proc.Command{Argv: append([]string{"git", "--git-dir", f.repo}, args...), Env: []string{"GIT_CONFIG_NOSYSTEM=1"}, Stdout: &out})
	return strings.TrimSuffix(out.String(), "\n")
}
