package config

import (
	"errors"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"gitreview/internal/fault"
)

// Document is a TOML file that another package gives a meaning to. Its errors name their line.
type Document struct{ name, text string }

// strayKey is the error for a key that a file's type has no field for.
type strayKey struct {
	error
	key toml.Key
}

// Decode reads a file into a struct, as strictly as the settings are read.
func Decode(name string, data []byte, into any) (Document, error) {
	d := Document{name, Text(string(data))}
	_, err := decode(name, data, into)
	if stray, ok := errors.AsType[strayKey](err); ok {
		err = d.Errorf(stray.key.String(), "%w", stray.error)
	}
	return d, err
}

// Errorf returns a usage error at the line that sets a dotted key, or else the nearest table around it.
func (d Document) Errorf(key, format string, args ...any) error {
	return fault.Usage.Errorf("%s: line %d: "+format, append([]any{d.name, d.line(key)}, args...)...)
}

// line finds the first entry with which the file has a key, since the parser keeps positions to itself.
func (d Document) line(key string) int {
	n, start, end := 0, 1, 0
	for line := range strings.Lines(d.text) {
		n, end = n+1, end+len(line)
		meta, err := toml.Decode(d.text[:end], new(map[string]any))
		if err != nil {
			continue // within a value of several lines
		}
		if slices.ContainsFunc(meta.Keys(), func(k toml.Key) bool { return strings.EqualFold(k.String(), key) }) {
			return start
		}
		start = n + 1
	}
	if at := strings.LastIndex(key, "."); at >= 0 {
		return d.line(key[:at])
	}
	return 1
}
