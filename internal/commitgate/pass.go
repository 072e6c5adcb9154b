package commitgate

import (
	"os"
	"path/filepath"
	"strconv"

	"gitreview/hooks"
)

// leavePass tells the commit-msg shim that this git process has been let through, so that a commit is judged once.
// Without it that hook decides afresh, and the same.
func leavePass() {
	if index := os.Getenv("GIT_INDEX_FILE"); index != "" {
		_ = os.WriteFile(filepath.Join(filepath.Dir(index), hooks.PassFile), []byte(strconv.Itoa(os.Getppid())+"\n"), 0o666)
	}
}
