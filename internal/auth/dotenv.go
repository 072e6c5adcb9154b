package auth

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"gitreview/internal/config"
	"gitreview/internal/fault"
)

func dotenvPath() string { return filepath.Join(config.Dir(), ".env") }

// readDotenv reads lines of NAME=value, with an optional "export", quotes and comment. Nothing is expanded,
// and other lines are passed over: an error about one would have to quote what may be a key.
func readDotenv() (map[string]string, error) {
	data, err := readIfThere(dotenvPath())
	if err != nil {
		return nil, err
	}
	// Windows editors and shells write a byte order mark, and some write UTF-16.
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, fault.Usage.Errorf("%s: %w; save it as UTF-8", dotenvPath(), err)
	}
	values := map[string]string{}
	for line := range strings.Lines(string(data)) {
		name, value, ok := strings.Cut(strings.TrimPrefix(strings.TrimSpace(line), "export "), "=")
		if ok {
			values[strings.TrimSpace(name)] = unquote(value)
		}
	}
	return values, nil
}

func unquote(value string) string {
	if v := strings.TrimSpace(value); strings.HasPrefix(v, `"`) || strings.HasPrefix(v, "'") {
		value, _, _ = strings.Cut(v[1:], v[:1])
	} else {
		value, _, _ = strings.Cut(strings.ReplaceAll(value, "\t", " "), " #")
	}
	return strings.TrimSpace(value)
}

// readIfThere returns nil for a missing file.
func readIfThere(path string) ([]byte, error) {
	data, err := config.ReadSmall(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	}
	if err != nil {
		return nil, fault.Usage.Errorf("%w; make it a readable file, or remove it", err)
	}
	return data, nil
}
