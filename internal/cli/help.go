package cli

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

// flagHelp is one flag's line of help. The parser's own spells a repeatable flag four times, which fills the screen.
func flagHelp(flag cli.Flag) string {
	f := flag.(cli.DocGenerationFlag)
	var names []string
	for _, name := range slices.Backward(f.Names()) {
		names = append(names, strings.Repeat("-", min(len(name), 2))+name)
	}
	left, usage := strings.Join(names, ", "), f.GetUsage()
	if parts := strings.SplitN(usage, "`", 3); len(parts) == 3 {
		left, usage = left+" "+parts[1], strings.Join(parts, "")
	}
	if usual := f.GetDefaultText(); usual != "" && f.TakesValue() {
		usage += " (default: " + usual + ")"
	}
	return left + "\t" + usage
}
