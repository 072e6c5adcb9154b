package picture

import (
	"bytes"
	"errors"
	"image"
	"image/jpeg"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gitreview/internal/fault"
)

func TestCheck(t *testing.T) {
	var asPNG, asJPEG bytes.Buffer
	small := image.NewGray(image.Rect(0, 0, 300, 2))
	if err := errors.Join(png.Encode(&asPNG, small), jpeg.Encode(&asJPEG, small, nil)); err != nil {
		t.Fatal(err)
	}
	const riff, extended = "RIFF\x20\x00\x00\x00WEBP", "VP8X\x0a\x00\x00\x00\x00\x00\x00\x00"
	for _, c := range []struct{ name, content, format, refusal string }{
		{name: "png", content: asPNG.String(), format: "png"},
		{name: "jpeg", content: asJPEG.String(), format: "jpeg"},
		{name: "lossy", content: riff + "VP8 \x10\x00\x00\x00\x10\x02\x00\x9d\x01\x2a\x2c\x01\x02\x00", format: "webp"},
		{name: "lossless", content: riff + "VP8L\x08\x00\x00\x00\x2f\x2b\x41\x00\x00", format: "webp"},
		{name: "extended", content: riff + extended + "\x2b\x01\x00\x01\x00\x00", format: "webp"},
		{name: "10000 by 5001", content: riff + extended + "\x0f\x27\x00\x88\x13\x00", refusal: "50 megapixels"},
		{name: "cut png", content: asPNG.String()[:20], refusal: "damaged png"},
		{name: "cut webp", content: riff, refusal: "damaged webp"},
		{name: "gif", content: "GIF89a\x01\x00\x01\x00", refusal: "known format"},
		{name: "empty", refusal: "known format"},
	} {
		t.Run(c.name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "shot.png")
			if err := os.WriteFile(path, []byte(c.content), 0o600); err != nil {
				t.Fatal(err)
			}
			got, err := Check(path)
			if c.refusal == "" && (err != nil || got != Picture{path, c.format, 300, 2}) {
				t.Errorf("got %+v, %v", got, err)
			}
			if c.refusal != "" && (err == nil || fault.KindOf(err) != fault.Usage || !strings.Contains(err.Error(), c.refusal)) {
				t.Errorf("got %v, want a refusal with %q", err, c.refusal)
			}
		})
	}
	if _, err := Check(t.TempDir()); err == nil || !strings.Contains(err.Error(), "not a regular file") {
		t.Errorf("a directory: %v", err)
	}
}
