package visual

import (
	"bytes"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"os"
	"path/filepath"
	"testing"
)

// BenchmarkOffline judges a page full of small marks, alone and against one with a mark less.
func BenchmarkOffline(b *testing.B) {
	for _, size := range []image.Point{{1280, 800}, {8160, 6120}} {
		dir := b.TempDir()
		b.Setenv("XDG_CONFIG_HOME", dir)
		m := image.NewRGBA(image.Rectangle{Max: size})
		save := func(name string) string {
			var file bytes.Buffer
			_ = png.Encode(&file, m)
			if err := os.WriteFile(filepath.Join(dir, name), file.Bytes(), 0o600); err != nil {
				b.Fatal(err)
			}
			return filepath.Join(dir, name)
		}
		draw.Draw(m, m.Rect, image.White, image.Point{}, draw.Src)
		for y := 40; y < size.Y; y += 24 {
			for x := 40; x < size.X; x += 7 + x*y%5 {
				draw.Draw(m, image.Rect(x, y+x%7, x+4, y+12), image.Black, image.Point{}, draw.Src)
			}
		}
		before := save("before.png")
		draw.Draw(m, image.Rect(40, 40, 60, 60), image.White, image.Point{}, draw.Src)
		after := save("after.png")
		for _, earlier := range []string{"", before} {
			b.Run(fmt.Sprintf("%dx%d,before=%v", size.X, size.Y, earlier != ""), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if r, err := Run(b.Context(), Request{Dir: dir, Image: after, Before: earlier, Offline: true}); err != nil || r.Verdict != Keep {
						b.Fatal(r, err)
					}
				}
			})
		}
	}
}
