package pixels

import "fmt"

// ZeroDiff is the expectation that nothing changed.
const ZeroDiff = "zero-diff"

// Expectations lists the kinds of change that a user can expect.
func Expectations() []string {
	return []string{ZeroDiff, "style", "text", "move", "resize", "insert", "delete"}
}

// Against holds a difference to one of the Expectations. Whether anything changed is sure; whether the change is of
// the expected kind is at most a doubt.
func (d *Difference) Against(expect string) *Signal {
	signal := func(sure bool, format string, args ...any) *Signal {
		return &Signal{Expect, sure, fmt.Sprintf("%s was expected, but ", expect) + fmt.Sprintf(format, args...)}
	}
	was, _ := detail(d.before.Pixels, d.box.Inset(-1), inkContrast)
	is, _ := detail(d.after.Pixels, d.box.Inset(-1), inkContrast)
	more, less := is*10 > was*11, is*10 < was*9
	switch {
	case expect == ZeroDiff && d.Total > 0:
		return signal(true, "%s of the image changed", Percent(d.Changed))
	case expect == ZeroDiff:
		return nil
	case d.Total == 0 && !d.Exact && d.before.Hash != d.after.Hash:
		return signal(false, "nothing changed by more than the noise of compression")
	case d.Total == 0:
		return signal(true, "nothing changed")
	case expect != "resize" && d.before.Width != d.after.Width:
		return signal(false, "the width went from %d to %d pixels, so the images may not be comparable", d.before.Width, d.after.Width)
	case expect == "text" && d.Changed > 0.5:
		return signal(false, "%s of the image changed", Percent(d.Changed))
	case less && (expect == "insert" || expect == "move"):
		return signal(false, "the changed area holds less than before")
	case more && (expect == "delete" || expect == "move"):
		return signal(false, "the changed area holds more than before")
	}
	return nil
}

// Percent writes a share, and never rounds one that is above zero down to it.
func Percent(share float64) string {
	if share > 0 && share < 0.001 {
		return "under 0.1%"
	}
	return fmt.Sprintf("%.1f%%", 100*share)
}
