package agent

import (
	_ "embed"
	"os"
	"path/filepath"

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
		settings["sandbox"] = object{"enabled": true, "failIfUnavailable": true, "autoAllowBashIfSandboxed": true, "allowUnsandboxedCommands": false}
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
		temp := filepath.Join(c.scratch, "tmp")
		c.check(os.Mkdir(temp, 0o700))
		c.setenv("TMPDIR=" + temp)
		files[":root"], files[temp] = "read", "write"
	}
	return files
}

// codexMode is the sandbox to use where codexFiles cannot be.
func codexMode(access backends.Access) string {
	if access == backends.Read {
		return "read-only"
	}
	return "workspace-write"
}
