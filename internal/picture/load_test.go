package picture

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func loaded(t *testing.T, data []byte) *Image {
	t.Helper()
	file := filepath.Join(t.TempDir(), "image")
	if err := os.WriteFile(file, data, 0o600); err != nil {
		t.Fatal(err)
	}
	m, err := Load(file)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// turned is a black JPEG of 64 by 32 whose first corner is white, with an EXIF orientation.
func turned(orientation byte) []byte {
	m := image.NewGray(image.Rect(0, 0, 64, 32))
	draw.Draw(m, image.Rect(0, 0, 16, 16), image.White, image.Point{}, draw.Src)
	var file bytes.Buffer
	_ = jpeg.Encode(&file, m, nil)
	exif := "\xff\xe1\x00\x22Exif\x00\x00MM\x00\x2a\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00" + string(rune(orientation)) + "\x00\x00\x00\x00\x00\x00"
	return slices.Concat(file.Bytes()[:2], []byte(exif), file.Bytes()[2:])
}

func TestAJPEGIsTurnedUpright(t *testing.T) {
	for orientation, white := range []image.Point{1: {0, 0}, {63, 0}, {63, 31}, {0, 31}, {0, 0}, {31, 0}, {31, 63}, {0, 63}} {
		m := loaded(t, turned(byte(orientation)))
		if m.Pixels.RGBAAt(white.X, white.Y).R < 0xf0 || (m.Height == 64) != (orientation >= 5) {
			t.Errorf("orientation %d: %d by %d, and not white at %v", orientation, m.Width, m.Height, white)
		}
	}
}

func FuzzOrientation(f *testing.F) {
	f.Add(turned(6)[:60])
	f.Add([]byte("\xff\xd8\xff\xff\xe1\x00\x10Exif\x00\x00II*\x00\xff\xff\xff\xff"))
	f.Fuzz(func(t *testing.T, file []byte) {
		if o := orientation(file); o < 1 || o > 8 {
			t.Errorf("orientation %d", o)
		}
	})
}

func TestTransparencyHidesNothing(t *testing.T) {
	for ink, backdrop := range map[uint8]uint8{0: 0xff, 0xff: 0x30} {
		m := image.NewNRGBA(image.Rect(0, 0, 8, 8))
		m.SetNRGBA(1, 1, color.NRGBA{ink, ink, ink, 0xff})
		m.SetNRGBA(2, 2, color.NRGBA{9, 99, 199, 0})
		var file bytes.Buffer
		_ = png.Encode(&file, m)
		got := loaded(t, file.Bytes()).Pixels
		if got.RGBAAt(1, 1).R != ink || got.RGBAAt(2, 2) != (color.RGBA{backdrop, backdrop, backdrop, 0xff}) {
			t.Errorf("ink %d is %v, on %v", ink, got.RGBAAt(1, 1), got.RGBAAt(2, 2))
		}
	}
}

func TestPartsLeaveNothingOut(t *testing.T) {
	for size, want := range map[image.Point]int{{1280, 800}: 1, {1170, 2532}: 1, {8000, 6000}: 1, {1280, 6400}: 4, {1280, 39000}: 10, {9000, 600}: 6, {1, 50_000_000}: 10} {
		parts := (&Image{Width: size.X, Height: size.Y}).Parts()
		covered := parts[0]
		for _, p := range parts {
			if p.Overlaps(covered) {
				covered = covered.Union(p)
			}
		}
		if len(parts) != want || covered != (image.Rectangle{Max: size}) {
			t.Errorf("%v: %v", size, parts)
		}
	}
}

func TestAnExportFitsAnyProvider(t *testing.T) {
	m := &Image{Width: 2100, Height: 1000, Pixels: image.NewRGBA(image.Rect(0, 0, 2100, 1000))}
	_, _ = rand.NewChaCha8([32]byte{}).Read(m.Pixels.Pix) // noise, which no PNG can shorten
	files, err := m.Export(t.TempDir(), "noise")
	if err != nil {
		t.Fatal(err)
	}
	p, err := Check(files[0])
	if data, _ := os.ReadFile(files[0]); err != nil || p.Format != "jpeg" || p.Width != maxEdge || len(data) > maxPartBytes {
		t.Errorf("%+v of %d bytes: %v", p, len(data), err)
	}
}
