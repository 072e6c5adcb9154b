package picture

import (
	"bufio"
	"bytes"
	"testing"
)

func FuzzHeader(f *testing.F) {
	f.Add([]byte("RIFF....WEBPVP8X\x0a\x00\x00\x00....\xff\xff\xff\xff\xff\xff"))
	f.Add([]byte("RIFF....WEBPVP8L....\x2f\x01\x02\x03\x04"))
	f.Add([]byte("\xff\xd8\xff\xc0\x00\x0b\x08\x00\x01\x00\x01\x01\x01\x11\x00\xff\xda"))
	f.Fuzz(func(t *testing.T, data []byte) {
		format, size, err := header(bufio.NewReader(bytes.NewReader(data)))
		if format != "" && err == nil && (size.Width < 0 || size.Height < 0 || int64(size.Width)*int64(size.Height) < 0) {
			t.Errorf("a %s of %d by %d would be within the limit", format, size.Width, size.Height)
		}
	})
}
