package main

import (
	"os"
	"path/filepath"
	"testing"
)

func TestPagesAreCurrent(t *testing.T) {
	for _, page := range pages {
		want, err := generate(page)
		if err != nil {
			t.Fatal(err)
		}
		if have, _ := os.ReadFile(filepath.Join("..", "..", page)); string(have) != want {
			t.Errorf("%s differs from the program's help; run go generate ./scripts/manual", page)
		}
	}
}
