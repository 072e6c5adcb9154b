package auth

import (
	"strings"
	"testing"
)

func FuzzDotenvValue(f *testing.F) {
	f.Add(` "a b" # note`)
	f.Fuzz(func(t *testing.T, value string) {
		if got := unquote(value); len(got) > len(value) {
			t.Errorf("it grew to %q", got)
		}
		if got := unquote("'" + value + "' # note\r"); !strings.Contains(value, "'") && got != strings.TrimSpace(value) {
			t.Errorf("in quotes it reads as %q", got)
		}
	})
}
