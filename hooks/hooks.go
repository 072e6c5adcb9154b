// Package hooks connects the commit gate to git. It owns the shims, the chaining of hooks that were there first,
// and the lines to add where a hook manager or a shared folder owns the hooks.
package hooks

import (
	"fmt"
	"strings"
)

// The hooks that make up the gate.
const (
	preCommit = "pre-commit"
	commitMsg = "commit-msg"
)

// Options says what Install sets up.
type Options struct {
	Binary string   // the absolute path of this program
	Extra  []string // hooks besides pre-commit and commit-msg, such as pre-push
}

// Action is what happened to one hook.
type Action string

// The actions of Install, then those of Uninstall.
const (
	Installed Action = "installed" // there was no hook, and now there is a shim
	Chained   Action = "chained"   // the hook that was there now runs first, from the shim
	Updated   Action = "updated"   // an outdated or disabled shim was rewritten
	Unchanged Action = "unchanged" // the shim was already right
	Present   Action = "present"   // someone else's hook or configuration already calls the gate

	Removed  Action = "removed"  // the shim is gone
	Restored Action = "restored" // the hook that was there is back
	Absent   Action = "absent"   // there was no shim
	Left     Action = "left"     // a file of the user's needs their attention; Detail says why
)

// Result is what was done to one hook.
type Result struct {
	Name   string `json:"name"`
	Action Action `json:"action"`
	Detail string `json:"detail,omitempty"`
}

// Report is what Install or Uninstall did. Uninstall may have several results for one hook.
type Report struct {
	Dir     string   `json:"dir"`
	Manager string   `json:"manager,omitempty"`
	Hooks   []Result `json:"hooks"`
}

// Status says whether git really runs the gate in one worktree.
type Status struct {
	Live    bool   `json:"live"`
	Dir     string `json:"dir"`               // where git looks for this worktree's hooks
	Manager string `json:"manager,omitempty"` // what owns the hooks, if not the repository alone
	Detail  string `json:"detail,omitempty"`  // when not live: "cause; remedy"
	Own     string `json:"own,omitempty"`     // the repository's own pre-commit hook, or its manager
}

// Addition is text that the user adds to one file.
type Addition struct {
	File  string `json:"file"`
	After int    `json:"after"` // the line that it follows, in the file as it is now; 0 in a new or empty file
	Lines string `json:"lines"`
	Note  string `json:"note,omitempty"` // set when the lines cannot be pasted as they are
}

// ManagedError is Install's refusal to write where someone else owns the hooks. Its exit code is 4.
type ManagedError struct {
	Manager   string     `json:"manager"`
	Additions []Addition `json:"additions,omitempty"`
	Commands  []string   `json:"commands,omitempty"` // to run afterwards, at the top of the working tree
}

func (e *ManagedError) Error() string {
	if len(e.Additions) == 0 {
		return fmt.Sprintf("%s owns the hooks and does not run the gate here; run: %s", e.Manager, strings.Join(e.Commands, " && "))
	}
	return fmt.Sprintf("%s owns the hooks, so nothing was written; add the gate to %s", e.Manager, e.Additions[0].File)
}

// Instructions returns the lines to add and the commands to run, as text for a person.
func (e *ManagedError) Instructions() string {
	var parts []string
	for _, a := range e.Additions {
		where := fmt.Sprintf("Add to %s, after line %d:", a.File, a.After)
		switch {
		case a.Note != "":
			where = fmt.Sprintf("In %s, %s:", a.File, a.Note)
		case a.After == 0:
			where = fmt.Sprintf("Put in %s:", a.File)
		}
		parts = append(parts, where+"\n\n"+a.Lines)
	}
	if len(e.Commands) > 0 {
		parts = append(parts, "Run:\n\n"+strings.Join(e.Commands, "\n")+"\n")
	}
	return strings.Join(parts, "\n")
}
