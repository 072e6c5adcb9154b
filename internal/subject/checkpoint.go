package subject

import (
	"strings"

	"gitreview/internal/git"
)

// Trailer marks a checkpoint commit, and names its task.
const Trailer = "Review-Checkpoint: "

// CheckpointOf returns the task whose checkpoint a commit is.
func CheckpointOf(c git.Commit) (task string, ok bool) {
	for line := range strings.Lines(c.Message) {
		if value, found := strings.CutPrefix(line, Trailer); found {
			task, ok = strings.TrimSpace(value), true
		}
	}
	return task, ok && len(c.Parents) <= 1
}
