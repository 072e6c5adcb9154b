// Package picture owns images that are sent or compared: their formats and limits, their pixels, and the copies that a model gets.
package picture

import (
	"bufio"
	"encoding/binary"
	"errors"
	"image"
	"image/jpeg"
	"image/png"
	"os"
	"path/filepath"
	"strings"

	"gitreview/internal/fault"
)

// The limits on an image.
const (
	MaxPixels = 50_000_000
	MaxBytes  = 256 << 20
)

// Picture is an image file within the limits.
type Picture struct {
	Path   string `json:"path"`   // absolute
	Format string `json:"format"` // png, jpeg or webp
	Width  int    `json:"width"`
	Height int    `json:"height"`
}

// Check reads a file's header and decodes no pixel. Whatever is wrong is a usage error.
func Check(name string) (Picture, error) {
	const remedy = "give a PNG, JPEG or WebP file"
	path, err := filepath.Abs(name)
	if err != nil {
		return Picture{}, fault.Usage.Errorf("%w; %s", err, remedy)
	}
	switch info, err := os.Stat(name); { // before opening, which a pipe would block
	case err != nil:
		return Picture{}, fault.Usage.Errorf("%w; %s", err, remedy)
	case !info.Mode().IsRegular():
		return Picture{}, fault.Usage.Errorf("%s is not a regular file; %s", name, remedy)
	case info.Size() > MaxBytes:
		return Picture{}, fault.Usage.Errorf("%s is over the limit of 256 MiB; scale it down", name)
	}
	f, err := os.Open(name)
	if err != nil {
		return Picture{}, fault.Usage.Errorf("%w; %s", err, remedy)
	}
	defer f.Close()
	format, size, err := header(bufio.NewReader(f))
	switch {
	case format == "":
		return Picture{}, fault.Usage.Errorf("%s is not an image of a known format; %s", name, remedy)
	case err != nil || size.Width <= 0 || size.Height <= 0:
		return Picture{}, fault.Usage.Errorf("%s has a damaged %s header; save the image again", name, format)
	case int64(size.Width)*int64(size.Height) > MaxPixels:
		return Picture{}, fault.Usage.Errorf("%s is %d by %d pixels, over the limit of 50 megapixels; scale it down or crop it", name, size.Width, size.Height)
	}
	return Picture{path, format, size.Width, size.Height}, nil
}

// webpHeader is how many bytes hold the size in every kind of WebP.
const webpHeader = 30

func header(r *bufio.Reader) (format string, size image.Config, err error) {
	var start [webpHeader]byte
	peeked, _ := r.Peek(webpHeader) // what a short file lacks reads as zeros
	copy(start[:], peeked)
	switch magic := string(start[:]); {
	case strings.HasPrefix(magic, "\x89PNG"):
		size, err = png.DecodeConfig(r)
		return "png", size, err
	case strings.HasPrefix(magic, "\xff\xd8"):
		size, err = jpeg.DecodeConfig(r)
		return "jpeg", size, err
	case magic[:4] == "RIFF" && magic[8:12] == "WEBP":
		size, err = webpSize(start)
		return "webp", size, err
	}
	return "", size, nil
}

// webpSize reads the first chunk of a lossy, a lossless or an extended file, as RFC 9649 lays them out.
func webpSize(b [webpHeader]byte) (size image.Config, err error) {
	const low14 = 1<<14 - 1
	word := func(at int) int { return int(binary.LittleEndian.Uint16(b[at:])) }
	switch chunk := string(b[12:16]); {
	case chunk == "VP8 " && string(b[23:26]) == "\x9d\x01\x2a":
		size.Width, size.Height = word(26)&low14, word(28)&low14
	case chunk == "VP8L" && b[20] == 0x2f:
		bits := binary.LittleEndian.Uint32(b[21:])
		size.Width, size.Height = int(bits&low14)+1, int(bits>>14&low14)+1
	case chunk == "VP8X" && word(16) >= 10:
		size.Width, size.Height = word(24)+int(b[26])<<16+1, word(27)+int(b[29])<<16+1
	default:
		err = errors.New("no image chunk")
	}
	return size, err
}
