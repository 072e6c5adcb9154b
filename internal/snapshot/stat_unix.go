//go:build unix

package snapshot

import (
	"io/fs"
	"os"
	"syscall"
)

func owned(info fs.FileInfo) bool { return int(info.Sys().(*syscall.Stat_t).Uid) == os.Geteuid() }

// hasMode says whether a file has these permissions and no other name.
func hasMode(info fs.FileInfo, mode fs.FileMode) bool {
	return info.Mode() == mode && info.Sys().(*syscall.Stat_t).Nlink == 1
}
