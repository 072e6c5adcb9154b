package board

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

var (
	// snapshotSuffix is what names one release of a model rather than another model.
	snapshotSuffix = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`([-@]20\d\d-?\d\d-?\d\d|[-:]latest|\.gguf)$`)
	})
	// namePart splits qwen2.5-coder-7b into qwen, 2, 5, coder and 7b.
	namePart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d+[a-z]*|[a-z]+`) })

	// routers leave the choice of model to the provider.
	routers = []string{"auto", "default", "best", "router", "opusplan"}
	// modifiers choose how a model is served, and are missing from the name that it reports.
	modifiers = []string{"latest", "free", "nitro", "floor", "online", "exacto", "thinking", "1m"}
	// variants mark another model of the same family.
	variants = []string{"mini", "nano", "lite", "tiny", "small", "air", "turbo", "flash", "pro", "max", "plus", "codex"}
)

// baseName drops a vendor's prefix or a file's directory.
func baseName(model string) string { return model[strings.LastIndexAny(model, `/\`)+1:] }

// identity is a model's name for counting: lower case, with no vendor and no snapshot date.
func identity(model string) string {
	return snapshotSuffix().ReplaceAllString(strings.ToLower(baseName(strings.TrimSpace(model))), "")
}

func isFile(model string) bool {
	return strings.HasPrefix(model, "/") || strings.Contains(model, `\`) || strings.HasSuffix(strings.ToLower(model), ".gguf")
}

// sameModel says whether the model that answered can be the one that was asked for.
func sameModel(asked, served string) bool {
	if asked == "" || served == "" || isFile(served) {
		return true
	}
	want, got := parseName(asked), parseName(served)
	if identity(asked) == "free" || slices.ContainsFunc(want.words, func(w string) bool { return slices.Contains(routers, w) }) {
		return true
	}
	gotVariants := slices.DeleteFunc(slices.Clone(got.words), func(w string) bool { return !slices.Contains(variants, w) })
	return (want.version == "" || want.version == got.version) &&
		(len(got.builds) == 0 || within(want.builds, got.builds)) &&
		within(want.words, got.words) && within(gotVariants, want.words)
}

func within(some, all []string) bool {
	return !slices.ContainsFunc(some, func(s string) bool { return !slices.Contains(all, s) })
}

// modelName is a name in parts, since providers disagree about their order.
type modelName struct {
	words   []string
	version string   // the first run of short numbers
	builds  []string // any other number, such as a date
}

func parseName(model string) (n modelName) {
	pastVersion := false
	for _, part := range namePart().FindAllString(identity(model), -1) {
		isNumber := strings.Trim(part, "0123456789") == ""
		switch {
		case isNumber && !pastVersion && (len(part) == 1 || len(part) == 2 && part[0] != '0'):
			n.version += "." + part
			continue
		case isNumber:
			n.builds = append(n.builds, part)
		case !slices.Contains(modifiers, part):
			n.words = append(n.words, part)
		}
		pastVersion = pastVersion || isNumber || n.version != ""
	}
	n.version = strings.TrimSuffix(n.version, ".0")
	return n
}
