package picture

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"os"
	"path/filepath"
)

// What is sent stays within what the strictest provider takes: 5 MB an image and 20 MB a request, both in base64.
// Two pictures fit in one request.
const (
	maxEdge      = 2000
	maxSent      = 20 // images
	maxParts     = maxSent / 2
	maxPartBytes = 3500 << 10
	maxAllBytes  = 7 << 20
	overlap      = 48 // so that a line of text is whole in one part or the next
)

// Parts returns the areas that are sent as an image each: the whole, unless it is so long that it could not be read
// once shrunk. Then they follow each other from the top or the left, and leave nothing out.
func (m *Image) Parts() (parts []image.Rectangle) {
	long, short := max(m.Width, m.Height), min(m.Width, m.Height)
	n := 1
	if long > max(maxEdge, short*5/2) {
		length := max(maxEdge*3/4, short*5/4)
		n = min((long+length-1)/length, maxParts)
	}
	for i := range n {
		from, to := max(long*i/n-overlap, 0), long*(i+1)/n
		if m.Height >= m.Width {
			parts = append(parts, image.Rect(0, from, short, to))
		} else {
			parts = append(parts, image.Rect(from, 0, to, short))
		}
	}
	return parts
}

// Export writes the parts into a directory, each small enough for any provider, and returns their paths. They are
// made from the pixels, so they hold none of the file's metadata.
func (m *Image) Export(dir, name string) (paths []string, err error) {
	parts := m.Parts()
	for i, part := range parts {
		data, format, err := encode(Shrink(m.Pixels, part, maxEdge), min(maxPartBytes, maxAllBytes/len(parts)))
		if err != nil {
			return nil, err
		}
		paths = append(paths, filepath.Join(dir, fmt.Sprintf("%s-%d.%s", name, i+1, format)))
		if err := os.WriteFile(paths[i], data, 0o600); err != nil {
			return nil, err
		}
	}
	return paths, nil
}

// encode gives a PNG if that fits, and otherwise the best JPEG that does.
func encode(m *image.RGBA, limit int) (data []byte, format string, err error) {
	var out bytes.Buffer
	if err := png.Encode(&out, m); err != nil || out.Len() <= limit {
		return out.Bytes(), "png", err
	}
	for quality := 90; quality > 0 && out.Len() > limit && err == nil; quality -= 20 {
		out.Reset()
		err = jpeg.Encode(&out, m, &jpeg.Options{Quality: quality})
	}
	return out.Bytes(), "jpg", err
}

// Shrink returns an area of an opaque image, from (0, 0), with no side longer than edge. Each of its pixels is the
// mean of those that it stands for. An area that already fits shares the image's pixels.
func Shrink(m *image.RGBA, area image.Rectangle, edge int) *image.RGBA {
	w, h := area.Dx(), area.Dy()
	long := max(w, h)
	if long <= edge {
		return &image.RGBA{Pix: m.Pix[m.PixOffset(area.Min.X, area.Min.Y):], Stride: m.Stride, Rect: image.Rect(0, 0, w, h)}
	}
	out := image.NewRGBA(image.Rect(0, 0, max(w*edge/long, 1), max(h*edge/long, 1)))
	outW, outH := out.Rect.Dx(), out.Rect.Dy()
	for y := range outH {
		top, bottom := area.Min.Y+y*h/outH, area.Min.Y+(y+1)*h/outH
		for x := range outW {
			left, right := area.Min.X+x*w/outW, area.Min.X+(x+1)*w/outW
			var r, g, b int
			for row := top; row < bottom; row++ {
				for p := m.Pix[m.PixOffset(left, row):m.PixOffset(right, row)]; len(p) >= 4; p = p[4:] {
					r, g, b = r+int(p[0]), g+int(p[1]), b+int(p[2])
				}
			}
			n, p := (bottom-top)*(right-left), out.Pix[out.PixOffset(x, y):]
			p[0], p[1], p[2], p[3] = uint8(r/n), uint8(g/n), uint8(b/n), 0xff
		}
	}
	return out
}
