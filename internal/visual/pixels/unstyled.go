package pixels

import (
	"image"
	"image/color"
)

// unstyled looks for a browser's defaults: white paper, a margin of 8 pixels, and its own blue links or grey buttons.
// Some pages are meant to look so, and it is never sure.
func unstyled(s *screen) *Signal {
	const link, button = 0x0000ee, 0xefefef
	textFile := s.typed >= 2 && s.typed*3 >= len(s.lines) // it has no styles to lose
	if len(s.lines) < 3 || textFile || s.having(0xffffff) < s.area()*6/10 {
		return nil
	}
	margin := 0
	inked := func(c color.RGBA) bool { return luma(c) < 0xff-inkContrast }
	for margin < s.Rect.Dx() && count(s.RGBA, image.Rect(margin, 0, margin+1, s.Rect.Dy()), inked) == 0 {
		margin++
	}
	at := func(density int) bool { return margin >= 8*density-1 && margin <= 9*density+2 }
	// Compression pales a thin blue line, and so it is known by its hue.
	links := s.having(link) >= 40 || s.noise == lossyNoise && count(s.RGBA, s.Rect, paleLink) >= 200
	if links && (at(1) || at(2) || at(3)) || at(1) && s.having(button) >= 400 {
		return &Signal{Unstyled, false, "the page has a browser's default margin and colours, as if its styles had not loaded"}
	}
	return nil
}

func paleLink(c color.RGBA) bool {
	return int(c.B)-int(max(c.R, c.G)) >= 70 && c.R < 80 && abs(int(c.R)-int(c.G)) <= 12
}
