package main

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestVisualHook runs the pre-send hook exactly as docs/visual.md prints it.
func TestVisualHook(t *testing.T) {
	page, err := os.ReadFile(filepath.Join("..", "..", "docs", "visual.md"))
	hook := regexp.MustCompile("(?s)```sh\r?\n(#!/bin/sh.*?)```").FindSubmatch(page)
	if err != nil || hook == nil {
		t.Fatal("no hook in docs/visual.md: ", err)
	}
	runScripts(t, "visual", func(env *testscript.Env) error {
		return os.WriteFile(filepath.Join(env.WorkDir, "send-photo"), hook[1], 0o755)
	})
}

// shot draws boxes on a background.
func shot(ts *testscript.TestScript, _ bool, args []string) {
	var m *image.RGBA
	for _, box := range append([]string{"0,0," + args[1] + "," + args[2]}, args[3:]...) {
		var x, y, w, h, hex int
		_, err := fmt.Sscanf(box, "%d,%d,%d,%d,%x", &x, &y, &w, &h, &hex)
		ts.Check(err)
		area := image.Rect(x, y, x+w, y+h)
		if m == nil {
			m = image.NewRGBA(area)
		}
		draw.Draw(m, area, image.NewUniform(color.RGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 0xff}), image.Point{}, draw.Src)
	}
	var file bytes.Buffer
	if filepath.Ext(args[0]) == ".jpg" {
		ts.Check(jpeg.Encode(&file, m, nil))
	} else {
		ts.Check(png.Encode(&file, m))
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), file.Bytes(), 0o644))
}
