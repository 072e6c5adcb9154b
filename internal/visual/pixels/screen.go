package pixels

import (
	"image"
	"image/color"
	"math"
	"math/cmplx"

	"gitreview/internal/picture"
)

// screen is the top of a page, where an overlay is drawn and where missing styles show as well as anywhere.
type screen struct {
	*image.RGBA
	noise int
	lines []image.Rectangle // of text
	typed int               // the most of them that are in one fixed-width font
}

const (
	widestScreen = 2880
	inkContrast  = 48
)

func firstScreen(m *picture.Image) *screen {
	area := image.Rect(0, 0, m.Width, min(m.Height, max(m.Width, 1000)))
	s := &screen{RGBA: picture.Shrink(m.Pixels, area, widestScreen), noise: noise(m)}
	var line image.Rectangle
	var pitches []float64
	for y := range s.Rect.Dy() {
		if n, box := detail(s.RGBA, image.Rect(0, y, s.Rect.Dx(), y+2), inkContrast); n >= 6 {
			line = line.Union(box)
			continue
		}
		if line.Dy() >= 7 && line.Dy() <= 100 {
			s.lines, pitches = append(s.lines, line), append(pitches, s.pitch(line))
		}
		line = image.Rectangle{}
	}
	for _, pitch := range pitches {
		alike := 0
		for _, other := range pitches {
			if math.Abs(other-pitch) < 0.025*pitch {
				alike++
			}
		}
		s.typed = max(s.typed, alike)
	}
	return s
}

// pitch returns the width of a line's letters if its ink comes at a steady beat, as that of code and stack traces
// does, and otherwise 0.
func (s *screen) pitch(line image.Rectangle) (pitch float64) {
	const leastLetters, steadiness = 20, 0.22
	ink, total := s.ink(line), 0.0
	for _, v := range ink {
		total += v
	}
	// A letter is from half as wide as its line is high to about as wide. Frequencies are tried half a bin apart.
	length, height, strongest := float64(len(ink)), float64(line.Dy()), steadiness*total
	for f := max(1/(1.1*height), leastLetters/length); f <= min(2.1/height, 1/5.5); f += 0.5 / length {
		var sum complex128
		turn := cmplx.Rect(1, 2*math.Pi*f)
		for _, v := range ink {
			sum = sum*turn + complex(v, 0)
		}
		if beat := cmplx.Abs(sum); beat > strongest {
			strongest, pitch = beat, 1/f
		}
	}
	return pitch
}

// ink returns how far each column of a line is from the line's commonest brightness.
func (s *screen) ink(line image.Rectangle) []float64 {
	var levels [256]int
	paper := 0
	for y := line.Min.Y; y < line.Max.Y; y++ {
		for x := line.Min.X; x < line.Max.X; x++ {
			l := luma(s.RGBAAt(x, y))
			if levels[l]++; levels[l] > levels[paper] {
				paper = l
			}
		}
	}
	ink := make([]float64, line.Dx())
	for y := line.Min.Y; y < line.Max.Y; y++ {
		for x := range ink {
			ink[x] += float64(abs(luma(s.RGBAAt(line.Min.X+x, y)) - paper))
		}
	}
	return ink
}

// having counts the pixels of a colour.
func (s *screen) having(hex uint32) int {
	c := rgb(hex)
	return count(s.RGBA, s.Rect, func(p color.RGBA) bool { return distance(p, c) <= s.noise })
}

func (s *screen) area() int { return s.Rect.Dx() * s.Rect.Dy() }
