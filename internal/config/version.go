package config

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"

	"gitreview/internal/fault"
)

// Release is the latest release that this source contains. A build that has no version number counts as it.
const Release = "0.1.0"

// Version is this program's, as the build named it.
var Version string

// parseVersion reads 1.2 or v1.2.3, and passes over a suffix such as git describe adds.
func parseVersion(text string) (numbers []int, ok bool) {
	text = strings.TrimPrefix(text, "v")
	parts := strings.Split(text[:strings.IndexAny(text+"-", "-+")], ".")
	numbers = make([]int, 3)
	for i, part := range parts {
		n, err := strconv.Atoi(part)
		if err != nil || i == len(numbers) {
			return nil, false
		}
		numbers[i] = n
	}
	return numbers, len(parts) > 1
}

// checkVersion applies min_version before anything else is read: a file for a later release may hold keys and
// values that this one does not know, and the remedy for those is to upgrade.
func checkVersion(name, text string) error {
	var file struct {
		Gate struct {
			MinVersion string `toml:"min_version"`
		}
		Misplaced string `toml:"min_version"`
	}
	if strings.Contains(strings.ToLower(text), "min_version") {
		_, _ = toml.Decode(text, &file) // the full reading says what is wrong
	}
	wanted := cmp.Or(file.Gate.MinVersion, file.Misplaced)
	if wanted == "" {
		return nil
	}
	least, ok := parseVersion(wanted)
	if !ok {
		return fault.Usage.Errorf(`%s: min_version %q is not a version; write one such as "1.2.0"`, name, wanted)
	}
	shown := Version
	have, ok := parseVersion(Version)
	if !ok {
		have, _ = parseVersion(Release)
		shown = "a development build, which counts as " + Release
	}
	if slices.Compare(have, least) < 0 {
		return fault.Usage.Errorf("%s needs git-review %s or newer, and this is %s; upgrade git-review", name, wanted, shown)
	}
	return nil
}
