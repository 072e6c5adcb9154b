package hooks

import (
	"strings"
	"testing"
)

func FuzzShim(f *testing.F) {
	f.Add("/opt/it's here/git-review", "exit 0\n")
	f.Fuzz(func(t *testing.T, binary, edit string) {
		want := shim{name: preCommit, binary: binary}
		got, ours := parseShim(want.render())
		if !ours || got != want && !strings.Contains(binary, "\n") {
			t.Errorf("it reads as %+v", got)
		}
		if _, ours := parseShim(want.render() + edit); ours && edit != "" {
			t.Error("an edited shim is taken for ours")
		}
	})
}

func FuzzAddYAML(f *testing.F) {
	f.Add("# c\n\"pre-commit\":\n    commands:\n    - a\n\nother: {}")
	f.Fuzz(func(t *testing.T, text string) {
		lines := strings.Split(text, "\n")
		if a := addYAML(lines, []string{"pre-commit", "commands"}, "entry\n"); a.After < 0 || a.After > len(lines) || !strings.HasSuffix(a.Lines, "entry\n") {
			t.Errorf("%+v", a)
		}
	})
}
