package pixels

import (
	"image"
	"image/color"
)

// overlay looks for what error screens share: a stack trace or a code frame, and the colour of alarm. A page of
// documentation may have both, so it is sure only of the overlays that it knows.
func overlay(s *screen) *Signal {
	const leastRed, debugYellow = 150, 0xffffcc
	if name := s.knownOverlay(); name != "" {
		return &Signal{Overlay, true, "the page is covered by the error overlay of " + name}
	}
	if s.typed >= 2 && (count(s.RGBA, s.Rect, red) >= leastRed || s.having(debugYellow) > s.area()/20) {
		return &Signal{Overlay, false, "lines of code beside a warning colour look like an error screen"}
	}
	return nil
}

func red(c color.RGBA) bool {
	r, g, b := int(c.R), int(c.G), int(c.B)
	return r >= 140 && r-max(g, b) >= 80 && abs(g-b) <= 40
}

// knownOverlay names the tool whose overlay this is. Each dims the whole page, and draws its own red before anything
// bright; a page that only shows a picture of one has its title above that.
func (s *screen) knownOverlay() string {
	const closeButton = 300 // pixels
	bright := func(c color.RGBA) bool { return max(c.R, c.G, c.B) > 110 }
	if s.typed == 0 || count(s.RGBA, s.Rect, bright) > s.area()/6 {
		return ""
	}
	top := image.Rect(0, 0, s.Rect.Dx(), 1)
	for top.Max.Y < s.Rect.Dy() && count(s.RGBA, top, red) < 8 {
		top = top.Add(image.Pt(0, 1))
	}
	switch {
	case top.Min.Y > s.Rect.Dy()/4 || count(s.RGBA, image.Rect(0, 0, top.Max.X, top.Min.Y), bright) > closeButton:
		return ""
	case s.having(0xff5555) > 2*s.Rect.Dx() && s.having(0x181818) > s.area()/20 && s.having(0xe2aa53)+s.having(0x2dd9da) > 0:
		return "Vite"
	case s.having(0xe83b46) > 200 && s.having(0xfccfcf) > 0 && count(s.RGBA, s.Rect, redTint) > s.area()/20:
		return "webpack"
	}
	return ""
}

// redTint is a tenth of red over near black.
func redTint(c color.RGBA) bool {
	r, g, b := int(c.R), int(c.G), int(c.B)
	return r <= 50 && r-g >= 15 && r-g <= 23 && abs(g-b) <= 4
}
