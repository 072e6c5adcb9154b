package fault

import (
	"strings"

	"github.com/xrash/smetrics"
)

// Nearest returns the valid name most like a mistyped one, and whether it is close enough to be a slip.
func Nearest(name string, valid []string) (best string, near bool) {
	least := -1
	for _, v := range valid {
		d := smetrics.WagnerFischer(strings.ToLower(name), strings.ToLower(v), 1, 1, 1)
		if least < 0 || d < least {
			best, least = v, d
		}
	}
	return best, least >= 0 && least <= max(2, len(best)/3) && least < len(best)
}

// Unknown returns the usage error for a name, such as a role or a key, that is not among the valid ones.
func Unknown(what, name string, valid []string) error {
	if best, near := Nearest(name, valid); near {
		return Usage.Errorf("unknown %s %q; did you mean %q?", what, name, best)
	}
	return Usage.Errorf("unknown %s %q; use one of: %s", what, name, strings.Join(valid, ", "))
}
