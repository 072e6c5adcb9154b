package cli

import (
	"slices"
	"strings"
	"testing"

	"gitreview/internal/fault"
)

// FuzzArguments checks that a job, which is started with a line that we wrote out again, is the same command.
func FuzzArguments(f *testing.F) {
	f.Add("-C\nd\ncheckpoint\n-mtext\nrestore\n--json\n1\n--\n-a")
	f.Add("ask\nwhy\n--model=a,b\n--wait\n1s\n--\n--not-a-flag")
	f.Fuzz(func(t *testing.T, words string) {
		l, err := arrange(rootCommand(), strings.Split(words, "\n"))
		if err != nil || l.help {
			if err != nil && fault.KindOf(err) != fault.Usage {
				t.Errorf("not a usage error: %v", err)
			}
			return
		}
		again, err := arrange(rootCommand(), l.without(l.cmd))
		if err != nil || !slices.Equal(again.words, l.words) || !slices.Equal(again.paths, l.paths) {
			t.Errorf("%q becomes %q: %v", l.words, again.words, err)
		}
	})
}
