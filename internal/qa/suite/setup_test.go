package suite

import (
	"fmt"
	"strings"
	"testing"

	"gitreview/internal/fault"
)

const cleanSetup = `[sut]
kind = "web"

[sut.web]
command = "npm start"
base_url = "http://127.0.0.1:3000"
ready_timeout = "90s"
env = { WORKERS = 2 }
`

func TestSetupVariantsReadTheSame(t *testing.T) {
	variants := asSaved(cleanSetup)
	variants["letter case"] = strings.NewReplacer("sut", "SUT", `"web"`, `" Web "`, "command", "Command").Replace(cleanSetup)
	variants["single quotes"] = strings.ReplaceAll(cleanSetup, `"`, "'")
	variants["comments"] = strings.ReplaceAll(cleanSetup, "\n", " # why\n")
	variants["wide letters"] = strings.Replace(cleanSetup, `"web"`, `"ｗｅｂ"`, 1)
	variants["no kind"] = strings.Replace(cleanSetup, `kind = "web"`, "", 1)
	variants["quoted number"] = strings.Replace(cleanSetup, "= 2", `= "2"`, 1)
	for name, text := range variants {
		s, err := ParseSetup("qa.toml", []byte(text), "")
		got := fmt.Sprint(s.Kind, "|", s.Web.Command.Line, "|", s.Web.BaseURL, "|", s.Web.ReadyTimeout, s.Web.StepTimeout, s.Web.Env)
		if err != nil || got != "web|npm start|http://127.0.0.1:3000|1m30s 10s map[WORKERS:2]" {
			t.Errorf("%s: %s, %v", name, got, err)
		}
	}
}

func TestSetupMistakesNameTheirLine(t *testing.T) {
	for _, c := range []struct{ from, to, want string }{
		{`"web"`, `"wbe"`, `line 2: unknown kind "wbe"; did you mean "web"`},
		{`"web"`, `"bot"`, "line 1: [sut.bot] has no command"},
		{"command", "comand", `line 5: unknown key "sut.web.comand"; did you mean "sut.web.command"`},
		{"ready_timeout", "ready_timeout_s", `line 7: unknown key`},
		{`"npm start"`, "3", "line 5: a command is a string or a list"},
		{`"npm start"`, "npm start", "line 5: "},
		{"http://", "", "line 6: base_url"},
		{`"http://127.0.0.1:3000"`, "3000", "line 6"},
		{`"90s"`, "90", "line 7: 90 is not a time"},
		{"= 2", "= []", "line 8: a variable is"},
		{"env = { WORKERS = 2 }", `env = "A=b"`, "line 8: "},
		{"env = { WORKERS = 2 }", `ready_path = "http://localhost/"`, "line 8: ready_path"},
	} {
		_, err := ParseSetup("qa.toml", []byte(strings.Replace(cleanSetup, c.from, c.to, 1)), "")
		if err == nil || fault.KindOf(err) != fault.Usage || !strings.Contains(err.Error(), "qa.toml: "+c.want) {
			t.Errorf("%s: %v", c.to, err)
		}
	}
}

func TestGotoStaysOnTheSite(t *testing.T) {
	for target, allowed := range map[string]bool{"/a": true, "a?b": true, "http://localhost:3000/a": true, "http://localhost:3001/": false, "//localhost/": false} {
		plan := Plan{Setup: Setup{Web: WebSetup{BaseURL: "http://localhost:3000"}}, Cases: []Case{{Steps: []Step{{Verb: Goto, Arg: target}}}}}
		if err := plan.checkAddresses(); (err == nil) != allowed {
			t.Errorf("%s: %v", target, err)
		}
	}
}
