// Package fspath answers where a path really lies, whatever links or letter case it is spelled with.
package fspath

import (
	"os"
	"path/filepath"
)

// Resolve makes absolute a path that a program in dir printed, and follows the links in it if it exists.
func Resolve(dir, path string) string {
	if !filepath.IsAbs(path) {
		dir, _ = filepath.Abs(dir)
		path = filepath.Join(followed(dir), path)
	}
	return followed(path)
}

func followed(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return filepath.Clean(path)
}

// Existing returns the longest leading part of an absolute path that exists.
func Existing(path string) string {
	for {
		if _, err := os.Stat(path); err == nil || filepath.Dir(path) == path {
			return path
		}
		path = filepath.Dir(path)
	}
}

// Within says whether an absolute path, which need not exist, is dir or lies under it.
func Within(path, dir string) bool {
	outer, err := os.Stat(dir)
	if err != nil {
		return false
	}
	if path, err = filepath.EvalSymlinks(Existing(path)); err != nil {
		return false
	}
	for ; ; path = filepath.Dir(path) {
		if info, err := os.Stat(path); err == nil && os.SameFile(info, outer) {
			return true
		}
		if filepath.Dir(path) == path {
			return false
		}
	}
}
