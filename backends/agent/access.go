package agent

import (
	_ "embed"
	"os"
	"path/filepath"
	"slices"

	"gitreview/backends"
)

var (
	//go:embed assets/edit.md
	editNote string
	//go:embed assets/run.md
	runNote string
)

// CanWrite says whether a kind of provider honours more access than backends.Read.
func CanWrite(kind string) bool { return kind == "claude" || kind == "codex" }

// dirNote tells the model what it may do in its directory.
func (c *call) dirNote() string {
	switch {
	case c.Access == backends.Read || !CanWrite(c.cli.provider.Kind):
		return snapshotNote
	case c.Access == backends.Edit:
		return editNote
	}
	return runNote
}

// claudeAccess chooses claude's tools. --restricted keeps the file tools inside the directory. A shell comes only
// with claude's sandbox, in place of any that the user has set up, and where that cannot start the run fails.
func claudeAccess(c *call, settings object) {
	mode, tools := "dontAsk", "Read,Grep,Glob"
	if c.Access >= backends.Edit {
		mode, tools = "acceptEdits", tools+",Edit,Write"
	}
	if c.Access == backends.Run {
		tools += ",Bash"
		hidden := []object{} // claude needs its key, and what it runs must not have it
		for _, name := range slices.Concat(allKeys(), c.cli.provider.KeyEnv) {
			hidden = append(hidden, object{"name": name, "mode": "deny"})
		}
		settings["sandbox"] = object{
			"enabled": true, "failIfUnavailable": true, "autoAllowBashIfSandboxed": true, "allowUnsandboxedCommands": false,
			"network": object{"allowLocalBinding": true}, "credentials": object{"envVars": hidden},
		}
		c.privateTemp("CLAUDE_CODE_TMPDIR")
	}
	c.args("--permission-mode", mode, "--tools", tools)
}

// codexFiles is what codex's shell may touch. Running programs takes reading wherever they are installed.
func codexFiles(c *call, install string) object {
	files := object{":minimal": "read", c.Dir: "read", install: "read"}
	if c.Access >= backends.Edit {
		files[c.Dir] = "write"
	}
	if c.Access == backends.Run {
		files[":root"], files[c.privateTemp("TMPDIR")] = "read", "write"
	}
	return files
}

// privateTemp points a variable at a directory that goes when the call ends.
func (c *call) privateTemp(variable string) string {
	temp := filepath.Join(c.scratch, "tmp")
	c.check(os.Mkdir(temp, 0o700))
	c.setenv(variable + "=" + temp)
	return temp
}

// codexLoopback lets commands serve and call on loopback. Only codex's proxy, with no domain allowed, keeps that from
// being the whole network, so a version without it gets none.
func codexLoopback(c *call, settings object, features []string) {
	if c.Access == backends.Run && settings["default_permissions"] != nil && slices.Contains(features, "network_proxy") {
		settings["features.network_proxy"] = true
		settings["permissions.seat.network"] = object{"enabled": true, "allow_local_binding": true}
	}
}

// codexMode is the sandbox to use where codexFiles cannot be.
func codexMode(access backends.Access) string {
	if access == backends.Read {
		return "read-only"
	}
	return "workspace-write"
}
