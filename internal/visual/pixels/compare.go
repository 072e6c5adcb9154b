package pixels

import (
	"bytes"
	"cmp"
	"image"
	"image/color"
	"slices"

	"gitreview/internal/picture"
)

const (
	cell       = 8 // images are compared in squares of this side, which are also JPEG's blocks
	reach      = 3 // changed cells this near each other are one region
	maxRegions = 20
)

// Region is an area of an image, in pixels from its top left corner.
type Region struct {
	X      int `json:"x" toml:"x"`
	Y      int `json:"y" toml:"y"`
	Width  int `json:"width" toml:"width"`
	Height int `json:"height" toml:"height"`
}

// Rect returns the same area as the image package has it.
func (r Region) Rect() image.Rectangle { return image.Rect(r.X, r.Y, r.X+r.Width, r.Y+r.Height) }

// Difference is what changed between two images, laid on each other by their top left corners. What only one of them
// covers has changed.
type Difference struct {
	Changed float64  `json:"changed"` // the share of the area, from 0 to 1
	Exact   bool     `json:"exact"`   // false where the noise of compression was allowed for
	Total   int      `json:"total_regions"`
	Regions []Region `json:"regions"` // the largest, first

	before, after *picture.Image
	canvas, box   image.Rectangle // around both images, and around all that changed
	grid          image.Rectangle // of cells
	changed       []bool          // by cell
}

// Compare finds what changed.
func Compare(before, after *picture.Image) *Difference {
	d := &Difference{before: before, after: after, Exact: !before.Lossy && !after.Lossy, canvas: before.Pixels.Rect.Union(after.Pixels.Rect)}
	d.grid = image.Rect(0, 0, (d.canvas.Dx()+cell-1)/cell, (d.canvas.Dy()+cell-1)/cell)
	d.changed = make([]bool, d.grid.Dx()*d.grid.Dy())
	area := 0
	for i := range d.changed {
		if r := d.cell(i); d.Differs(r) {
			d.changed[i], d.box, area = true, d.box.Union(r), area+r.Dx()*r.Dy()
		}
	}
	d.Changed = float64(area) / float64(d.canvas.Dx()*d.canvas.Dy())
	regions := d.regions()
	slices.SortStableFunc(regions, func(a, b Region) int { return cmp.Compare(b.Width*b.Height, a.Width*a.Height) })
	d.Total, d.Regions = len(regions), regions[:min(len(regions), maxRegions)]
	return d
}

func (d *Difference) cell(i int) image.Rectangle {
	x, y := i%d.grid.Dx()*cell, i/d.grid.Dx()*cell
	return image.Rect(x, y, x+cell, y+cell).Intersect(d.canvas)
}

// Differs says whether anything in an area changed.
func (d *Difference) Differs(area image.Rectangle) bool {
	a, b := d.before.Pixels, d.after.Pixels
	if area.Intersect(a.Rect) != area.Intersect(b.Rect) {
		return true
	}
	area = area.Intersect(a.Rect)
	same := true
	for y := area.Min.Y; y < area.Max.Y && same; y++ {
		same = bytes.Equal(row(a, area, y), row(b, area, y))
	}
	if same || d.Exact {
		return !same
	}
	for y := area.Min.Y / cell * cell; y < area.Max.Y; y += cell {
		for x := area.Min.X / cell * cell; x < area.Max.X; x += cell {
			if r := image.Rect(x, y, x+cell, y+cell); beyondNoise(a, b, r.Intersect(area)) {
				return true
			}
		}
	}
	return false
}

// beyondNoise compares at most a cell. Compression keeps its mean brightness well, its mean colour fairly, and each
// pixel's brightness roughly. What the pixels outside a part of a cell hold is taken to be the same.
func beyondNoise(a, b *image.RGBA, r image.Rectangle) bool {
	const pixelLimit, brightnessLimit, colourLimit = 90, 12, 56
	var brightness, red, blue int
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			p, q := a.RGBAAt(x, y), b.RGBAAt(x, y)
			step := luma(p) - luma(q)
			if abs(step) > pixelLimit {
				return true
			}
			brightness, red, blue = brightness+step, red+int(p.R)-int(q.R), blue+int(p.B)-int(q.B)
		}
	}
	return abs(brightness) > brightnessLimit*cell*cell || max(abs(red), abs(blue)) > colourLimit*cell*cell
}

// regions returns the box around each group of changed cells.
func (d *Difference) regions() []Region {
	regions, left, columns := []Region{}, slices.Clone(d.changed), d.grid.Dx()
	for first := range left {
		if !left[first] {
			continue
		}
		var box image.Rectangle
		left[first] = false
		for queue := []int{first}; len(queue) > 0; queue = queue[1:] {
			box = box.Union(d.cell(queue[0]))
			x, y := queue[0]%columns, queue[0]/columns
			near := image.Rect(x, y, x+1, y+1).Inset(-reach).Intersect(d.grid)
			for y := near.Min.Y; y < near.Max.Y; y++ {
				for i := y*columns + near.Min.X; i < y*columns+near.Max.X; i++ {
					if left[i] {
						left[i], queue = false, append(queue, i)
					}
				}
			}
		}
		regions = append(regions, Region{box.Min.X, box.Min.Y, box.Dx(), box.Dy()})
	}
	return regions
}

// Image draws the later image in pale grey, and what changed in magenta: fully where a pixel differs, and as a tint
// on the rest of its cell. It covers both images only where that is within the limit on an image's size.
func (d *Difference) Image() image.Image {
	const greys, tint, mark = 64, 64, 65
	palette := make(color.Palette, greys, mark+1)
	for i := range palette {
		palette[i] = color.Gray{Y: uint8(0xff - (greys-1-i)*2)}
	}
	canvas := d.canvas
	if canvas.Dx()*canvas.Dy() > picture.MaxPixels {
		canvas = d.after.Pixels.Rect
	}
	out := image.NewPaletted(canvas, append(palette, rgb(0xffd0f0), rgb(0xe0009c)))
	slack := 0
	if !d.Exact {
		slack = 2 * lossyNoise
	}
	for y := range canvas.Dy() {
		for x := range canvas.Dx() {
			p, q := d.before.Pixels.RGBAAt(x, y), d.after.Pixels.RGBAAt(x, y)
			shade := uint8(luma(q) * greys / 256)
			if d.changed[y/cell*d.grid.Dx()+x/cell] {
				if shade = tint; p.A != q.A || distance(p, q) > slack {
					shade = mark
				}
			}
			out.SetColorIndex(x, y, shade)
		}
	}
	return out
}
