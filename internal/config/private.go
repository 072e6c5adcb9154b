package config

import (
	"errors"
	"io"
	"os"
	"path/filepath"
)

// WritePrivate replaces a file in one step with one that only its owner can read, and makes its directory likewise.
func WritePrivate(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return Replace(path, data, 0o600)
}

// Replace writes a file whole or not at all.
func Replace(path string, data []byte, mode os.FileMode) error {
	f, err := os.CreateTemp(filepath.Dir(path), ".new-*")
	if err != nil {
		return err
	}
	defer os.Remove(f.Name())
	_ = f.Chmod(mode) // some file systems have no modes
	if err := flush(f, data); err != nil {
		return err
	}
	return os.Rename(f.Name(), path)
}

type syncer interface {
	io.WriteCloser
	Sync() error
}

// flush gets the data onto the disk. A rename may get there first otherwise, and a power cut leave an empty file.
func flush(f syncer, data []byte) error {
	_, err := f.Write(data)
	return errors.Join(err, f.Sync(), f.Close())
}
