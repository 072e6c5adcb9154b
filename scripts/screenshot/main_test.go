//go:build unix && external

package main

import (
	"os"
	"testing"
)

// TestMain lets this program be the model too.
func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == "as-model" {
		main()
		return
	}
	m.Run()
}

func TestPictureIsCurrent(t *testing.T) {
	screen, err := record("../..")
	if err != nil {
		t.Fatal(err)
	}
	if have, _ := os.ReadFile("../../" + picture); string(have) != draw(screen) {
		t.Errorf("%s differs from what the program prints; run go generate ./scripts/screenshot\n%s", picture, screen)
	}
}
