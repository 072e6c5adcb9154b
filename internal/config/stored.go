package config

import (
	"encoding/json"
	"errors"
	"os"

	"github.com/tidwall/gjson"
)

// ErrNewer means that a stored file is of a later version. It must be neither read nor replaced.
var ErrNewer = errors.New("a newer git review wrote it")

// Newer says whether a JSON object's "v" is past 1. It looks at no other field, since their types may have changed.
func Newer(data []byte) bool { return gjson.GetBytes(data, "v").Num > 1 }

// ReadStored decodes a JSON file that the program wrote. On ErrNewer it has decoded nothing.
func ReadStored(path string, into any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if Newer(data) {
		return ErrNewer
	}
	return json.Unmarshal(data, into)
}

// Store writes a value as JSON, as WritePrivate does.
func Store(path string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return WritePrivate(path, data)
}
