package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// pages times the servers' answers, without a browser.
func (w *world) pages() {
	iteration := "task=work&diff=" + w.diff
	w.browse("dashboard", func(get func(label, path string) outcome) {
		for _, path := range []string{
			"/", "/?status=blocked", "/task?name=work", "/iteration?" + iteration, "/transcript?call=1&" + iteration, "/findings", "/finding?id=" + w.finding,
			"/usage", "/panels", "/panel?id=" + w.session, "/search?q=advice", "/running",
		} {
			get(strings.NewReplacer(w.diff, "DIFF", w.finding, "FINDING", w.session, "SESSION").Replace(path), path)
		}
	})
	w.browse("spec", func(get func(label, path string) outcome) {
		_, link, _ := strings.Cut(get("/", "/").out, `href="/s/`)
		id, _, _ := strings.Cut(link, "/")
		get("/s/ID/", "/s/"+id+"/")
		get("/s/ID/document", "/s/"+id+"/document")
	})
}

// browse starts a server, and gives visit a function that times one of its pages.
func (w *world) browse(server string, visit func(get func(label, path string) outcome)) {
	entrance := must(url.Parse(field(w.command(1, server+" start --port 0 --json"), "url")))
	defer w.review(server, "stop")
	client := http.Client{Jar: must(cookiejar.New(nil))}
	visit(func(label, path string) outcome {
		address := must(entrance.Parse(path))
		address.RawQuery += "&" + entrance.RawQuery
		return w.timed(server+" page `"+label+"`", 3, func() outcome {
			start := time.Now()
			response, err := client.Get(address.String())
			check(err)
			defer response.Body.Close()
			page := must(io.ReadAll(response.Body))
			if response.StatusCode != http.StatusOK {
				check(fmt.Errorf("%s: %s", path, response.Status))
			}
			return outcome{out: string(page), wall: time.Since(start)}
		})
	})
}

// tools times each MCP tool over one connection.
func (w *world) tools() {
	server := exec.Command("git-review", "mcp")
	server.Dir, server.Stderr = string(w.repo), os.Stderr
	in, out := must(server.StdinPipe()), bufio.NewReader(must(server.StdoutPipe()))
	check(server.Start())
	defer func() { check(in.Close()); check(server.Wait()) }()
	request := func(method, params string) outcome {
		start := time.Now()
		must(fmt.Fprintf(in, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", start.UnixMicro(), method, params))
		return outcome{out: must(out.ReadString('\n')), wall: time.Since(start)}
	}
	w.timed("MCP: start", 1, func() outcome {
		return request("initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}`)
	})
	must(fmt.Fprintln(in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`))
	type object = map[string]any
	call := func(tool string, arguments object) gjson.Result {
		o := w.timed("MCP `"+tool+"`", 1, func() outcome {
			return request("tools/call", string(must(json.Marshal(object{"name": tool, "arguments": arguments}))))
		})
		data := gjson.Get(o.out, "result.structuredContent")
		if data.Get("error").Exists() || !data.Exists() {
			check(fmt.Errorf("%s: %.500s", tool, o.out))
		}
		return data
	}
	path := w.stage("for an agent")
	id := call("begin_review", object{}).Get("review").Str
	call("report_finding", object{"review": id, "title": "Terse", "body": "Say more.", "priority": 3, "confidence": 0.9, "file": path, "line_start": 1, "evidence": "for an agent"})
	call("submit_review", object{"review": id, "files_reviewed": []string{path}})
	for _, tool := range []string{"review", "status", "findings", "checkpoint", "check"} {
		call(tool, object{})
	}
	call("dismiss", object{"ids": []string{w.finding}, "reason": "wrong"})
	w.review("reopen", w.finding)
	call("ask", object{"question": "How?"})
	call("quorum", object{"question": "How?"})
	request("tools/call", `{"name":"ask","arguments":{"question":"When?","wait_seconds":0}}`)
	call("job", object{"job": gjson.Get(w.review("jobs", "--json").out, "jobs.0.job").Str})
}
