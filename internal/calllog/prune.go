package calllog

import (
	"os"
	"path/filepath"
	"slices"
	"time"
)

// How long transcripts are kept, how much of them, and how often that is checked.
const (
	maxAge     = 30 * 24 * time.Hour
	maxBytes   = 512 << 20
	pruneEvery = time.Hour
)

// Prune removes the transcripts of the oldest runs.
func Prune() { PruneIn(transcriptRoot(), os.RemoveAll) }

// PruneIn hands the oldest directories under root to remove, by the limits on transcripts. Most of the time it costs
// one stat. What is not removed waits for the next time.
func PruneIn(root string, remove func(dir string) error) {
	stamp := filepath.Join(root, ".pruned")
	if info, err := os.Stat(stamp); err == nil && time.Since(info.ModTime()).Abs() < pruneEvery {
		return
	}
	if os.WriteFile(stamp, []byte("\n"), 0o600) == nil {
		prune(root, time.Now().Add(-maxAge), maxBytes, remove)
	}
}

func prune(root string, before time.Time, room int64, remove func(string) error) {
	entries, _ := os.ReadDir(root)
	var runs []os.FileInfo
	for _, e := range entries {
		if info, err := e.Info(); err == nil && e.IsDir() {
			runs = append(runs, info)
		}
	}
	slices.SortFunc(runs, func(a, b os.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, run := range runs {
		dir := filepath.Join(root, run.Name())
		room -= sizeOf(dir)
		mayBeRunning := time.Since(run.ModTime()) < pruneEvery
		if !mayBeRunning && (room < 0 || run.ModTime().Before(before)) {
			_ = remove(dir)
		}
	}
}

func sizeOf(dir string) (size int64) {
	files, _ := os.ReadDir(dir)
	for _, f := range files {
		if info, err := f.Info(); err == nil {
			size += info.Size()
		}
	}
	return size
}
