package commitgate

import (
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// pass carries the decision of pre-commit to commit-msg, so that a commit is judged once. It is good for one use,
// moments later, by a child of the same git process, on an index that has not been written since. Without it
// commit-msg decides afresh, and the same.
type pass struct {
	file, stamp string
}

const passLife = 5 * time.Second

func newPass() pass {
	index := os.Getenv("GIT_INDEX_FILE")
	f, err := os.Open(index)
	if err != nil {
		return pass{}
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return pass{}
	}
	checksum := make([]byte, 32)
	_, _ = f.ReadAt(checksum, max(0, info.Size()-int64(len(checksum))))
	stamp := fmt.Sprintf("%d %s %d %d %x", os.Getppid(), filepath.Base(index), info.Size(), info.ModTime().UnixNano(), checksum)
	return pass{filepath.Join(filepath.Dir(index), "git-review.pass"), stamp}
}

func (p pass) leave() {
	if p.file != "" {
		_ = os.WriteFile(p.file, []byte(p.stamp), 0o600)
	}
}

// take uses up whatever pass is there, and says whether it was good.
func (p pass) take() bool {
	info, err := os.Stat(p.file)
	if err != nil {
		return false
	}
	stamp, _ := os.ReadFile(p.file)
	return os.Remove(p.file) == nil && string(stamp) == p.stamp && time.Since(info.ModTime()).Abs() < passLife
}
