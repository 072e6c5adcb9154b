package cli

import (
	"io"
	"os"
)

// readInput reads a file, or stdin for -. It stops one byte past the limit, which is enough to tell that it was passed.
func (c *call) readInput(name string, limit int64) (string, error) {
	from := c.Stdin
	if name != "-" {
		f, err := os.Open(name)
		if err != nil {
			return "", err
		}
		defer f.Close()
		from = f
	}
	data, err := io.ReadAll(io.LimitReader(from, limit+1))
	return string(data), err
}
