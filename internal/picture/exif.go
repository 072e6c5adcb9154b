package picture

import (
	"bytes"
	"encoding/binary"
	"image"
)

// orientation returns a JPEG's EXIF orientation, from 1 to 8. Where it has none that can be read, that is 1: upright.
func orientation(file []byte) int {
	const app1, startOfScan = 0xe1, 0xda
	for rest := file[min(2, len(file)):]; len(rest) >= 4 && rest[0] == 0xff && rest[1] != startOfScan; {
		if rest[1] == 0xff { // padding
			rest = rest[1:]
			continue
		}
		end := 2 + int(binary.BigEndian.Uint16(rest[2:]))
		if end < 4 || end > len(rest) {
			break
		}
		if tiff, ok := bytes.CutPrefix(rest[4:end], []byte("Exif\x00\x00")); ok && rest[1] == app1 && len(tiff) >= 8 {
			return tiffOrientation(tiff)
		}
		rest = rest[end:]
	}
	return 1
}

func tiffOrientation(tiff []byte) int {
	const tag, entrySize = 0x0112, 12
	var order binary.ByteOrder = binary.BigEndian
	if tiff[0] == 'I' {
		order = binary.LittleEndian
	}
	start := int64(order.Uint32(tiff[4:]))
	if start+2 > int64(len(tiff)) {
		return 1
	}
	entries := tiff[start+2:]
	for n := order.Uint16(tiff[start:]); n > 0 && len(entries) >= entrySize; n, entries = n-1, entries[entrySize:] {
		if value := int(order.Uint16(entries[8:])); order.Uint16(entries) == tag && value >= 1 && value <= 8 {
			return value
		}
	}
	return 1
}

// upright undoes an EXIF orientation.
func upright(m *image.RGBA, orientation int) *image.RGBA {
	if orientation == 1 {
		return m
	}
	w, h, transposed := m.Rect.Dx(), m.Rect.Dy(), orientation >= 5
	if transposed {
		w, h = h, w
	}
	mirrored, flipped := orientation%4 >= 2, orientation%4 == 3 || orientation%4 == 0
	out := image.NewRGBA(image.Rect(0, 0, w, h))
	for y := range h {
		for x := range w {
			fromX, fromY := x, y
			if mirrored {
				fromX = w - 1 - x
			}
			if flipped {
				fromY = h - 1 - y
			}
			if transposed {
				fromX, fromY = fromY, fromX
			}
			out.SetRGBA(x, y, m.RGBAAt(fromX, fromY))
		}
	}
	return out
}
