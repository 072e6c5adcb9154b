package doctest

import (
	"slices"
	"testing"
)

func TestCommands(t *testing.T) {
	for _, c := range []struct {
		language, block string
		want            []string
	}{
		{"sh", "# git review is fine\ngit add -u && git review checkpoint  # why\ngit review\n", []string{"git add -u && git review checkpoint  # why", "git review"}},
		{"sh", "git review \\\n  --staged\nls git-review/\n", []string{"git review \\\n  --staged"}},
		{"yaml", "- id: git-review\n  - run: git review sync\n  - git review check\n", []string{"git review sync", "git review check"}},
		{"", "$ git review status\ngit review: refused; run git review --staged\n", []string{"git review status"}},
	} {
		var got []string
		for _, command := range (Example{Language: c.language, Text: c.block}).Commands() {
			got = append(got, command.Text)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%q gave %q, want %q", c.block, got, c.want)
		}
	}
}
