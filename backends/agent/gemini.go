package agent

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"

	"gitreview/backends"
)

var (
	//go:embed assets/gemini-policy.toml
	geminiPolicy string
	//go:embed assets/open-images.md
	openImagesNote string
)

// geminiImage begins the names of our copies of a request's images.
const geminiImage = "seat-image-"

func gemini() dialect {
	return dialect{
		program: "gemini", npm: "@google/gemini-cli", signIn: "run `gemini` and sign in", accountVar: "GEMINI_CLI_HOME",
		maxPrompt: 8 << 20, // it would drop the rest
		login:     geminiLogin, prepare: geminiPrepare, read: geminiRead,
	}
}

// The settings may hold comments, so they are searched, not parsed.
var geminiAuthType = pattern(`(?m)^[^/\n]*"selected(?:Auth)?Type"\s*:\s*"([\w-]+)"`)

// geminiAuth returns the way to sign in that the user chose, if any.
func geminiAuth(c *cli) string {
	if found := geminiAuthType().FindSubmatch(slurp(c.home(), ".gemini", "settings.json")); found != nil {
		return string(found[1])
	}
	return ""
}

// geminiLogin goes by files, as gemini has no command that tells.
func geminiLogin(_ context.Context, c *cli) login {
	found := login{destination: gateway(os.Getenv("GOOGLE_GEMINI_BASE_URL"), "Google")}
	switch auth, key := geminiAuth(c), firstSet("GEMINI_API_KEY"); {
	case auth == "oauth-personal":
		return found.subscription()
	case auth == "gemini-api-key", auth == "" && key != "":
		found = found.billed(cmp.Or(key, "its settings"))
	case auth != "":
		found.ready, found.detail, found.billing = true, "uses "+auth, backends.Billed
	}
	found.keys = keysOf("google")
	return found
}

func geminiPrepare(_ context.Context, c *call) {
	// gemini has no flags for these. It takes them from a trusted directory: the empty one, which is ours.
	off := object{"enabled": false}
	settings := object{
		"general": object{"maxAttempts": 2, "enableAutoUpdate": false},
		"privacy": object{"usageStatisticsEnabled": false},
		"context": object{"includeDirectoryTree": false, "fileFiltering": object{"enableRecursiveFileSearch": false}},
		// Its loop detector drops an answer that repeats itself, and reports success.
		"model":       object{"disableLoopDetection": true, "maxSessionTurns": 200},
		"hooksConfig": off, "skills": off,
	}
	if geminiAuth(c.cli) == "" && c.login.ready {
		settings["security"] = object{"auth": object{"selectedType": "gemini-api-key"}}
	}
	c.file(filepath.Join(c.empty, ".gemini", "settings.json"), encode(settings))
	// It obeys the first .env above where it starts, which in a shared temporary directory could be anyone's.
	c.file(filepath.Join(".gemini", ".env"), cmp.Or(string(slurp(c.cli.home(), ".gemini", ".env")), string(slurp(c.cli.home(), ".env"))))
	// It takes each @word of the prompt for a file to paste in, and rewrites the text around it, unless the word is ignored.
	c.file(filepath.Join(c.empty, ".geminiignore"), "*\n!"+geminiImage+"*\n")
	c.setenv("GEMINI_CLI_TRUST_WORKSPACE=true", "GEMINI_CLI_NO_RELAUNCH=true", "GEMINI_SYSTEM_MD="+c.system,
		"TMPDIR="+c.scratch) // its error reports hold the prompt
	c.args("--skip-trust", "-o", "stream-json", "--approval-mode", "default", "--policy", c.file("policy.toml", geminiPolicy),
		"-e", "none", "--allowed-mcp-server-names", "none", "--include-directories", c.Dir)
	c.option("-m", c.Model)
	c.spool = filepath.Join(c.scratch, "events")
	if len(c.Images) > 0 { // it has no way to attach one
		c.stdin += "\n\n" + openImagesNote
	}
	for i, path := range c.Images {
		data, err := os.ReadFile(path)
		c.check(err)
		name := fmt.Sprint(geminiImage, i+1, filepath.Ext(path))
		c.stdin += c.file(filepath.Join(c.empty, name), string(data)) + "\n"
	}
	c.stateSchema()
	c.tidy = func() { // it saves every session, under the name of its directory
		for _, state := range []string{"tmp", "history"} {
			_ = os.RemoveAll(filepath.Join(c.cli.home(), ".gemini", state, filepath.Base(c.empty)))
		}
	}
}
