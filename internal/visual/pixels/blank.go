package pixels

import (
	"bytes"
	"fmt"
	"image"

	"gitreview/internal/picture"
)

const (
	scrollbar = 20 // pixels at the right and the bottom that may be the browser's own
	denseBar  = 52 // the same at the right of a screen of double or triple density
	speck     = 64 // the side of a spinner
)

// detail counts the pixels of an area at which an outline turns or slants, and returns the box around them. Any
// letter or shape has some. Flat colour, a gradient and a band that runs from edge to edge have none.
func detail(m *image.RGBA, area image.Rectangle, contrast int) (n int, box image.Rectangle) {
	area = area.Intersect(m.Rect)
	for y := area.Min.Y; y+1 < area.Max.Y; y++ {
		upper, lower := row(m, area, y), row(m, area, y+1)
		if bytes.Equal(upper, lower) {
			continue
		}
		first, last := -1, 0
		for i := 0; i+8 <= len(upper); i += 4 {
			a, b := upper[i:i+8:i+8], lower[i:i+8:i+8]
			turn := func(c int) int { return abs(int(a[c]) - int(a[c+4]) - int(b[c]) + int(b[c+4])) }
			if max(turn(0), turn(1), turn(2)) > contrast {
				if n, last = n+1, i/4; first < 0 {
					first = last
				}
			}
		}
		if first >= 0 {
			box = box.Union(image.Rect(area.Min.X+first, y, area.Min.X+last+2, y+2))
		}
	}
	return n, box
}

// Empty says whether an area has no text and no shape in it.
func Empty(m *picture.Image, area image.Rectangle) bool {
	n, _ := detail(m.Pixels, area, noise(m))
	return n == 0
}

func blank(m *picture.Image) *Signal {
	page := m.Pixels.Rect
	if min(m.Width, m.Height) >= 10*scrollbar {
		page.Max = page.Max.Sub(image.Pt(scrollbar, scrollbar))
		if m.Width >= 10*denseBar {
			page.Max.X -= denseBar - scrollbar
		}
	}
	switch n, box := detail(m.Pixels, page, noise(m)); {
	case n == 0 && edges(m.Pixels, page) <= 2:
		return &Signal{Blank, true, "the image is blank: it holds no text and no shape"}
	case n == 0:
		return &Signal{Blank, false, "the image holds nothing but stripes"}
	case max(box.Dx(), box.Dy()) <= speck && max(m.Width, m.Height) >= 5*speck:
		return &Signal{Blank, false, fmt.Sprintf("the image is blank but for %d by %d pixels, as if it were still loading", box.Dx(), box.Dy())}
	}
	return nil
}

// edges counts the sharp changes of colour down the first column and along the first row. Those within a JPEG block
// of each other are one.
func edges(m *image.RGBA, area image.Rectangle) (n int) {
	for _, step := range []image.Point{{0, 1}, {1, 0}} {
		quiet := cell
		for p := area.Min.Add(step); p.In(area); p = p.Add(step) {
			if quiet++; distance(m.RGBAAt(p.X, p.Y), m.RGBAAt(p.X-step.X, p.Y-step.Y)) > 24 {
				if quiet > cell {
					n++
				}
				quiet = 0
			}
		}
	}
	return n
}
