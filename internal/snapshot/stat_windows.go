package snapshot

import (
	"io/fs"
	"syscall"
)

// changeTime makes do with the creation time, since a listing holds no change time here.
func changeTime(info fs.FileInfo) int64 {
	return info.Sys().(*syscall.Win32FileAttributeData).CreationTime.Nanoseconds()
}

// owned is always true, since the cache and the temporary directory both lie in the user's profile.
func owned(fs.FileInfo) bool { return true }

// hasMode asks only for a read-only file, since there is no execute bit.
func hasMode(info fs.FileInfo, _ fs.FileMode) bool { return info.Mode() == 0o444 }
