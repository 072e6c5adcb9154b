// Package project owns a repository's own visual checks: their files, the user's trust in those that run a command,
// and what each makes of an image. A check can only object.
package project

import (
	"cmp"
	"errors"
	"fmt"
	"image/color"
	"strconv"
	"strings"
	"time"

	"gitreview/internal/config"
	"gitreview/internal/fault"
	"gitreview/internal/visual/pixels"
)

// Dir is where a repository keeps its checks, as NAME.toml, and their scripts.
const Dir = ".review/visual"

const (
	maxQuestions   = 20
	defaultTimeout = 30 * time.Second
)

// Rules are what a check's file says.
type Rules struct {
	Description   string          `toml:"description"`
	Questions     []string        `toml:"questions"`      // the model must answer yes to each
	MinConfidence float64         `toml:"min_confidence"` // one under the built-in figure changes nothing
	MaxChanged    *float64        `toml:"max_changed"`
	Regions       []Region        `toml:"region"`
	Command       []string        `toml:"command"`
	Timeout       config.Duration `toml:"timeout"`
}

// Region is an area, and what must hold of it.
type Region struct {
	Name string `toml:"name"`
	pixels.Region
	Must     string  `toml:"must"`
	Color    string  `toml:"color"`
	MinShare float64 `toml:"min_share"`
}

// What a region can be required to do.
const (
	haveContent = "have-content"
	haveColor   = "have-color"
	stay        = "stay"
	change      = "change"
)

func parse(name, text string) (r Rules, err error) {
	r.Timeout.Duration = defaultTimeout
	if _, err := config.Decode(name, []byte(text), &r); err != nil {
		return Rules{}, err
	}
	if err := r.validate(); err != nil {
		return Rules{}, fmt.Errorf("%s: %w", name, err)
	}
	return r, nil
}

func (r *Rules) validate() error {
	share := func(n float64) bool { return n >= 0 && n <= 1 }
	for i, q := range r.Questions {
		if r.Questions[i] = strings.Join(strings.Fields(q), " "); r.Questions[i] == "" {
			return fmt.Errorf("question %d is empty; write it, or remove it", i+1)
		}
	}
	for i := range r.Regions {
		region := &r.Regions[i]
		region.Name, region.Must = cmp.Or(region.Name, strconv.Itoa(i+1)), strings.ToLower(strings.TrimSpace(region.Must))
		if err := region.validate(); err != nil {
			return fmt.Errorf("region %s: %w", region.Name, err)
		}
	}
	switch {
	case len(r.Questions)+len(r.Regions)+len(r.Command) == 0 && r.MaxChanged == nil && r.MinConfidence == 0:
		return errors.New("it checks nothing; give it questions, a [[region]], max_changed, min_confidence or a command")
	case len(r.Questions) > maxQuestions:
		return fmt.Errorf("it is over the limit of %d questions; split it", maxQuestions)
	case !share(r.MinConfidence) || r.MaxChanged != nil && !share(*r.MaxChanged):
		return errors.New("min_confidence or max_changed is not from 0 to 1; write 5% as 0.05")
	case r.Command != nil && (len(r.Command) == 0 || r.Command[0] == ""):
		return errors.New(`its command is empty; give one such as ["sh", "` + Dir + `/check.sh"]`)
	case r.Timeout.Duration <= 0:
		return errors.New(`its timeout is not above zero; give one such as "30s"`)
	}
	return nil
}

func (r Region) validate() error {
	const far = 1 << 26 // past any image, and short of overflow
	_, isColor := parseColor(r.Color)
	switch {
	case r.Must != haveContent && r.Must != haveColor && r.Must != stay && r.Must != change:
		return fault.Unknown("value of must", r.Must, []string{haveContent, haveColor, stay, change})
	case min(r.X, r.Y) < 0 || min(r.Width, r.Height) < 1 || max(r.X, r.Y, r.Width, r.Height) > far:
		return errors.New("it is no area; give x and y from 0, and width and height from 1, in pixels")
	case r.Must != haveColor && (r.Color != "" || r.MinShare != 0):
		return fmt.Errorf("color and min_share would be ignored; remove them, or set must = %q", haveColor)
	case r.Must == haveColor && (!isColor || !(r.MinShare > 0 && r.MinShare <= 1)):
		return errors.New(`it needs a color such as "#1a73e8", and a min_share above 0 and up to 1`)
	}
	return nil
}

func parseColor(text string) (c color.RGBA, ok bool) {
	digits, marked := strings.CutPrefix(strings.TrimSpace(text), "#")
	n, err := strconv.ParseUint(digits, 16, 24)
	return color.RGBA{uint8(n >> 16), uint8(n >> 8), uint8(n), 0xff}, marked && len(digits) == 6 && err == nil
}
