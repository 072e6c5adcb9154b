// Package pixels owns what can be told of a screenshot without a model: whether it is blank, an error overlay or
// unstyled, and what differs from an earlier one.
//
// A healthy page can look like almost anything, so a signal is sure only where none could give it.
package pixels

import (
	"image"
	"image/color"

	"gitreview/internal/picture"
)

// The names of the checks.
const (
	Blank    = "blank"
	Overlay  = "error-overlay"
	Unstyled = "unstyled"
	Expect   = "expect"
)

// Signal is something wrong that a check saw. One that is not sure is a doubt, for a model or a person to settle.
type Signal struct {
	Check string
	Sure  bool
	Text  string
}

// Inspect returns what the checks of a single image see.
func Inspect(m *picture.Image) (signals []Signal) {
	if s := blank(m); s != nil {
		return []Signal{*s}
	}
	top := firstScreen(m)
	for _, s := range []*Signal{overlay(top), unstyled(top)} {
		if s != nil {
			signals = append(signals, *s)
		}
	}
	return signals
}

// Share returns how much of an area, from 0 to 1, has a colour.
func Share(m *picture.Image, area image.Rectangle, c color.RGBA) float64 {
	n := count(m.Pixels, area, func(p color.RGBA) bool { return distance(p, c) <= noise(m) })
	return float64(n) / float64(area.Dx()*area.Dy())
}

// How far dithering, or compression, may move a channel of a flat colour.
const exactNoise, lossyNoise = 5, 14

func noise(m *picture.Image) int {
	if m.Lossy {
		return lossyNoise
	}
	return exactNoise
}

func count(m *image.RGBA, area image.Rectangle, wanted func(color.RGBA) bool) (n int) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for p := row(m, area, y); len(p) >= 4; p = p[4:] {
			if wanted(color.RGBA{p[0], p[1], p[2], 0xff}) {
				n++
			}
		}
	}
	return n
}

// row returns the bytes of one row of an area.
func row(m *image.RGBA, area image.Rectangle, y int) []uint8 {
	return m.Pix[m.PixOffset(area.Min.X, y):m.PixOffset(area.Max.X, y)]
}

func rgb(hex uint32) color.RGBA {
	return color.RGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 0xff}
}

func distance(a, b color.RGBA) int {
	return max(abs(int(a.R)-int(b.R)), abs(int(a.G)-int(b.G)), abs(int(a.B)-int(b.B)))
}

func luma(c color.RGBA) int { return (77*int(c.R) + 150*int(c.G) + 29*int(c.B)) >> 8 }

func abs(n int) int { return max(n, -n) }
