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
	f, err := os.CreateTemp(filepath.Dir(path), ".new-*")
	if err != nil {
		return err
	}
	defer os.Remove(f.Name())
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
