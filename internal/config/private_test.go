package config

import (
	"errors"
	"slices"
	"syscall"
	"testing"
)

// lateDisk takes every write, and says only when it is flushed that it had no room.
type lateDisk []string

func (d *lateDisk) Write(p []byte) (int, error) { *d = append(*d, "write"); return len(p), nil }
func (d *lateDisk) Sync() error                 { *d = append(*d, "sync"); return syscall.ENOSPC }
func (d *lateDisk) Close() error                { *d = append(*d, "close"); return nil }

func TestAFileIsOnTheDiskBeforeItReplacesAnother(t *testing.T) {
	var disk lateDisk
	if err := flush(&disk, []byte("key")); !errors.Is(err, syscall.ENOSPC) || !slices.Equal(disk, lateDisk{"write", "sync", "close"}) {
		t.Errorf("got %v after %v", err, disk)
	}
}
