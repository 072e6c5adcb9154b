package main

import (
	"encoding/json"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"gitreview/internal/forge/forgetest"
)

// TestForge runs testdata/forge, whose scripts each have a fake forge.
func TestForge(t *testing.T) { runScripts(t, "forge", withForge(nil)) }

func withForge(validate func(*http.Request, []byte) error) func(*testscript.Env) error {
	return func(env *testscript.Env) error {
		f := forgetest.Start(env.WorkDir + "/remote.git")
		f.Validate, env.Values["forge"] = validate, f
		env.Setenv("FORGE", f.URL)
		env.Setenv("GIT_ALLOW_PROTOCOL", "file") // whatever a script names, git stays on this machine
		env.Defer(func() {
			f.Close()
			if faults := f.Take().Faults; len(faults) > 0 {
				env.T().Fatal("the forge objects: ", strings.Join(faults, "\n"))
			}
		})
		return nil
	}
}

func forgeCommand(ts *testscript.TestScript, _ bool, args []string) {
	f := ts.Value("forge").(*forgetest.Forge)
	number := func(i int) int { n, err := strconv.Atoi(args[i]); ts.Check(err); return n }
	switch args[0] {
	case "host":
		hostOn(ts, args[1])
	case "pull":
		git(ts, false, []string{"push", "-qf", ts.Getenv("WORK") + "/remote.git", "HEAD:refs/pull/" + args[1] + "/head", "HEAD:refs/merge-requests/" + args[1] + "/head"})
		fallthrough
	case "edit":
		f.Edit(number(1), func(p *forgetest.Pull) { ts.Check(json.Unmarshal([]byte("{"+strings.Join(args[2:], ",")+"}"), p)) })
	case "add":
		for range number(1) {
			f.Add(forgetest.Review{Pull: 1, User: args[2], Event: args[3], Body: args[4]})
		}
	case "reply":
		reply := forgetest.Reply{Match: regexp.MustCompile(args[1] + "$"), Status: number(2), Message: args[3], Header: http.Header{}}
		for _, option := range args[4:] {
			name, value, _ := strings.Cut(option, ": ")
			reply.Landed = reply.Landed || option == "landed"
			reply.Header.Set(name, value)
		}
		f.Queue(reply)
	case "show":
		showForge(ts, f.Take())
	case "key":
		ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(forgetest.AppKey()), 0o600))
	case "browse":
		browse(ts, args[1], args[2:])
	default:
		ts.Fatalf("unknown forge command %q", args[0])
	}
}

// hostOn makes the repository r, with origin at forge.test/acme/shop, and starts the branch topic.
func hostOn(ts *testscript.TestScript, kind string) {
	repo(ts, false, nil)
	ts.Setenv("TOKEN", "token-me")
	ts.Setenv("KIND", kind)
	ts.Setenv("API", ts.Getenv("FORGE")+map[string]string{"github": "/api/v3", "gitlab": "/api/v4"}[kind])
	sh(ts, false, []string{`printf '[forges."forge.test"]\nkind = "%s"\napi_url = "%s"\ntoken_env = "TOKEN"\n' "$KIND" "$API" >>"$CONFIG"
		git clone -q --bare . ../remote.git
		git config --global "url.file://$WORK/remote.git.insteadOf" https://forge.test/acme/shop.git
		git remote add origin https://forge.test/acme/shop.git && git fetch -q && git checkout -qb topic`})
}

// showForge prints the state as JSON, and leaves the requests in $WORK/requests and the posted texts in $WORK/posted.
func showForge(ts *testscript.TestScript, state forgetest.State) {
	var posted strings.Builder
	for _, r := range state.Reviews {
		fmt.Fprintln(&posted, r.Body)
		for _, c := range r.Comments {
			fmt.Fprintln(&posted, c.Body)
		}
	}
	ts.Check(os.WriteFile(ts.Getenv("WORK")+"/posted", []byte(posted.String()), 0o600))
	ts.Check(os.WriteFile(ts.Getenv("WORK")+"/requests", []byte(strings.Join(state.Requests, "\n")+"\n"), 0o600))
	ts.Check(json.NewEncoder(ts.Stdout()).Encode(state))
}

// browse does what a browser would with the address that a log is about to hold, and prints the last page.
// With "stop", the forge's redirect does not arrive, and one with another state does.
func browse(ts *testscript.TestScript, log string, options []string) {
	var start string
	for deadline := time.Now().Add(time.Minute); start == "" && time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		text, _ := os.ReadFile(ts.MkAbs(log))
		start = regexp.MustCompile(`http://127\.0\.0\.1:\d+/\w+`).FindString(string(text))
	}
	read := func(resp *http.Response, err error) string {
		ts.Check(err)
		defer resp.Body.Close()
		page, err := io.ReadAll(resp.Body)
		ts.Check(err)
		return string(page)
	}
	client := &http.Client{CheckRedirect: func(next *http.Request, _ []*http.Request) error {
		if len(options) > 0 {
			next.URL.RawQuery = "code=onetime&state=another"
		}
		return nil
	}}
	form := regexp.MustCompile(`action="(.*?)".*value="(.*?)"`).FindStringSubmatch(read(client.Get(start)))                              //nolint:bodyclose // read does
	fmt.Fprint(ts.Stdout(), read(client.PostForm(html.UnescapeString(form[1]), url.Values{"manifest": {html.UnescapeString(form[2])}}))) //nolint:bodyclose // likewise
}
