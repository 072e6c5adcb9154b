package config

import (
	"fmt"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Text decodes a file as people save it: by its byte order mark if it has one, otherwise as it is.
func Text(data string) string {
	text, _, _ := transform.String(unicode.BOMOverride(transform.Nop), data)
	return text
}

// MaxSize is the most that a file of settings or keys may hold.
const MaxSize = 1 << 20

// ReadSmall reads such a file. It refuses a pipe or a device, where a read might never end.
func ReadSmall(path string) ([]byte, error) {
	switch info, err := os.Stat(path); {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", path)
	case info.Size() > MaxSize:
		return nil, fmt.Errorf("%s is over the limit of 1 MiB", path)
	}
	return os.ReadFile(path)
}
