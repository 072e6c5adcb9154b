package forge

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"html"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"gitreview/internal/auth"
	"gitreview/internal/fault"
)

// Creation is a request for a new app, by GitHub's manifest flow.
type Creation struct {
	Site         Site
	Organization string // empty for the user's own account
	Port         int    // on loopback; 0 for any
	Code         string // from a redirect that did not arrive; it skips the browser
	Storage      auth.Storage
	Visit        func(address string) // asks the user to open a page
	Notify       func(string)
}

const formPage = `<!doctype html><meta charset="utf-8"><title>git-review</title>
<form method="post" action="%s"><input type="hidden" name="manifest" value="%s"><button>Continue to GitHub</button></form>
<script>document.forms[0].submit()</script>
`

// Run has the user confirm a private app that can only write to pull requests, and stores its key.
func (c Creation) Run(ctx context.Context) (AppStatus, error) {
	if old, _ := LoadApp(c.Site); old != nil {
		return AppStatus{}, fault.Refused.Errorf("the key of app %d is stored for %s already, and would be lost; run git review github app remove first", old.id, c.Site.Host)
	}
	if c.Code != "" {
		return c.exchange(ctx, c.Code)
	}
	listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", c.Port))
	if err != nil {
		return AppStatus{}, fault.Usage.Errorf("%w; give --port a free one", err)
	}
	// Only who knows the first page's address learns the state, and only the state lets a code in.
	home, start, state := "http://"+listener.Addr().String(), "/"+rand.Text(), rand.Text()
	type outcome struct {
		status AppStatus
		err    error
	}
	first, done := make(chan bool, 1), make(chan outcome, 1)
	first <- true
	mux := http.NewServeMux()
	mux.HandleFunc("GET "+start, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, formPage, html.EscapeString(c.form(state)), html.EscapeString(c.manifest(home+"/created")))
	})
	mux.HandleFunc("GET /created", func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("state") != state || !taken(first) {
			http.Error(w, "This is not the answer that git review is waiting for.", http.StatusForbidden)
			return
		}
		status, err := c.exchange(ctx, r.FormValue("code"))
		if done <- (outcome{status, err}); err != nil {
			http.Error(w, "The app could not be stored. The terminal says why.", http.StatusBadGateway)
			return
		}
		http.Redirect(w, r, status.InstallURL, http.StatusSeeOther)
	})
	server := &http.Server{Handler: mux, ReadHeaderTimeout: time.Second}
	go server.Serve(listener)  //nolint:errcheck // it ends by Shutdown
	defer server.Shutdown(ctx) //nolint:errcheck // it only lets the last answer out
	c.Visit(home + start)
	select {
	case o := <-done:
		return o.status, o.err
	case <-ctx.Done():
		return AppStatus{}, fmt.Errorf("%w; if GitHub made the app, finish with git review github app create --code CODE", context.Cause(ctx))
	}
}

func taken(once chan bool) bool {
	select {
	case <-once:
		return true
	default:
		return false
	}
}

func (c Creation) form(state string) string {
	owner := ""
	if c.Organization != "" {
		owner = "/organizations/" + url.PathEscape(c.Organization)
	}
	return c.Site.Web().String() + owner + "/settings/apps/new?state=" + state
}

func (c Creation) manifest(redirect string) string {
	web := c.Site.Web().String()
	data, _ := json.Marshal(map[string]any{ // names are unique on a site, hence the suffix
		"name": "git-review-" + strings.ToLower(rand.Text()[:8]), "description": "Publishes the reviews of git review.", "url": web, "public": false,
		"redirect_url": redirect, "hook_attributes": map[string]any{"url": web, "active": false},
		"default_permissions": map[string]string{"pull_requests": "write"}, "default_events": []string{},
	})
	return string(data)
}

// exchange trades a code for the key. That works once, so the key is stored before anything else can fail.
func (c Creation) exchange(ctx context.Context, code string) (AppStatus, error) {
	if !regexp.MustCompile(`^[\w-]+$`).MatchString(code) {
		return AppStatus{}, fault.Usage.Errorf("that is not a code; give what follows code= in the address that GitHub sent you to")
	}
	made, _, err := rest(c.Site.client(credential{}, c.Notify)).Apps.CompleteAppManifest(ctx, code)
	if Status(err) == http.StatusNotFound {
		return AppStatus{}, fault.Usage.Errorf("%s does not know that code, which works once and for an hour; run git review github app create again", c.Site.Host)
	} else if err != nil {
		return AppStatus{}, plain(err)
	}
	app, err := NewApp(c.Site, made.GetID(), made.GetPEM())
	if err != nil {
		return AppStatus{}, err
	}
	status := app.status(made.GetSlug(), made.GetHTMLURL())
	if status.Stored, err = app.store(c.Storage); err != nil {
		return status, fmt.Errorf("%w; then generate a key for app %d on GitHub, and run git review github app configure", err, app.id)
	}
	return status, nil
}
