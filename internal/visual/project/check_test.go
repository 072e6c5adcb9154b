package project

import (
	"image"
	"strings"
	"testing"

	"gitreview/internal/picture"
	"gitreview/internal/visual/pixels"
)

const region = "[[region]]\nwidth = 8\nheight = 8\n"

func TestARuleThatWouldDoNothingIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"":                                          "checks nothing",
		`questions = [" "]`:                         "question 1 is empty",
		"max_changed = 5":                           "0.05",
		"max_changed = nan":                         "from 0 to 1",
		"command = []\nmax_changed = 0":             "command is empty",
		"command = 'sh x'":                          "correct that value",
		"\nquestions = [":                           "line 2",
		region + "must = 'stays'":                   `"stay"`,
		region + "must = 'have-color'":              "needs a color",
		region + "must = 'stay'\nx = -1":            "no area",
		region + "must = 'stay'\ncolor = '#ffffff'": "would be ignored",
	} {
		if _, err := parse("a.toml", text); err == nil || !strings.Contains(err.Error(), strings.Trim(want, `"`)) || !strings.Contains(err.Error(), "a.toml") {
			t.Errorf("%q: %v", text, err)
		}
	}
}

// FuzzRules holds that whatever parses can be applied. No command is trusted, so none runs.
func FuzzRules(f *testing.F) {
	f.Setenv("XDG_CONFIG_HOME", f.TempDir())
	f.Add(region + "must = 'have-color'\ncolor = '#000000'\nmin_share = 1")
	f.Add("max_changed = 0\nquestions = ['a']\n" + region + "x = 9\nmust = 'change'")
	m := &picture.Image{Width: 16, Height: 16, Pixels: image.NewRGBA(image.Rect(0, 0, 16, 16))}
	f.Fuzz(func(t *testing.T, text string) {
		rules, err := parse("a.toml", text)
		c := &Check{Rules: rules, Broken: err}
		if _, failed := c.Apply(t.Context(), Shot{m, m, pixels.Compare(m, m)}); (failed != nil) != (err != nil || rules.Command != nil) {
			t.Errorf("parsing gave %v, and applying %v", err, failed)
		}
	})
}
