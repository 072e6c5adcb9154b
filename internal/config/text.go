package config

import (
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Text decodes a file as people save it: by its byte order mark if it has one, otherwise as it is.
func Text(data string) string {
	text, _, _ := transform.String(unicode.BOMOverride(transform.Nop), data)
	return text
}
