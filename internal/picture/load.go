package picture

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"io"
	"os"

	"golang.org/x/image/webp"

	"gitreview/internal/fault"
)

// Image is a picture as a person would see it: upright and opaque.
type Image struct {
	Format string `json:"format"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
	Hash   string `json:"sha256"` // of the size and the pixels, so the same for any file that holds them

	Pixels *image.RGBA `json:"-"` // from (0, 0)
	Lossy  bool        `json:"-"` // compression may have added noise
}

// Load is Check, and then decodes the whole file. Whatever is wrong is a usage error.
func Load(name string) (*Image, error) {
	p, err := Check(name)
	if err != nil {
		return nil, err
	}
	data, err := os.ReadFile(p.Path)
	if err != nil {
		return nil, fault.Usage.Errorf("%w; give an image that can be read", err)
	}
	decode := map[string]func(io.Reader) (image.Image, error){"png": png.Decode, "jpeg": jpeg.Decode, "webp": webp.Decode}[p.Format]
	decoded, err := decode(bytes.NewReader(data))
	if err != nil {
		return nil, fault.Usage.Errorf("%s is cut short, damaged or animated (%w); save it again as one still image", name, err)
	}
	m := &Image{Format: p.Format, Lossy: p.Format == "jpeg"}
	if p.Format == "webp" {
		m.Lossy = widenRange(decoded)
	}
	if m.Pixels = flatten(decoded); p.Format == "jpeg" {
		m.Pixels = upright(m.Pixels, orientation(data))
	}
	m.Width, m.Height = m.Pixels.Rect.Dx(), m.Pixels.Rect.Dy()
	sum := sha256.New()
	_, _ = fmt.Fprintln(sum, m.Width, m.Height)
	_, _ = sum.Write(m.Pixels.Pix)
	m.Hash = hex.EncodeToString(sum.Sum(nil))
	return m, nil
}

// widenRange mends a lossy WebP, and says whether it is one. Its samples have video's range, in which white is 235,
// and the image package takes them for JPEG's.
func widenRange(decoded image.Image) (lossy bool) {
	if m, ok := decoded.(*image.NYCbCrA); ok {
		decoded = &m.YCbCr
	}
	m, lossy := decoded.(*image.YCbCr)
	if !lossy {
		return false
	}
	widen := func(plane []uint8, from, span, to int) {
		for i, v := range plane {
			plane[i] = uint8(min(max((int(v)-from)*255/span+to, 0), 255))
		}
	}
	widen(m.Y, 16, 219, 0)
	widen(m.Cb, 128, 224, 128)
	widen(m.Cr, 128, 224, 128)
	return true
}

// flatten lays an image on white; or on dark grey, if it is a light drawing that white would hide.
func flatten(decoded image.Image) *image.RGBA {
	if m, ok := decoded.(*image.RGBA); ok && m.Opaque() {
		return m
	}
	m := &image.RGBA{Rect: decoded.Bounds()}
	if straight, ok := decoded.(*image.NRGBA); ok { // converted in place, which halves the memory
		m.Pix, m.Stride = straight.Pix, straight.Stride
	} else {
		m = image.NewRGBA(m.Rect)
	}
	draw.Draw(m, m.Rect, decoded, image.Point{}, draw.Src)
	backdrop := color.Gray{Y: 0xff}
	if lightDrawing(m) {
		backdrop.Y = 0x30
	}
	for i := 0; i < len(m.Pix); i += 4 {
		if p := m.Pix[i : i+4 : i+4]; p[3] != 0xff {
			under := uint8(int(backdrop.Y) * int(0xff-p[3]) / 0xff)
			p[0], p[1], p[2], p[3] = p[0]+under, p[1]+under, p[2]+under, 0xff
		}
	}
	return m
}

// lightDrawing says whether most of an image is transparent, and the rest nearly white.
func lightDrawing(m *image.RGBA) bool {
	transparent := 0
	for i := 0; i < len(m.Pix); i += 4 {
		p := m.Pix[i : i+4 : i+4]
		if p[3]-min(p[0], p[1], p[2]) > 0x20 {
			return false
		}
		if p[3] == 0 {
			transparent++
		}
	}
	return transparent > len(m.Pix)/4/2
}
