package spec

import (
	"strings"
	"testing"

	"gitreview/internal/spec/document"
)

func FuzzImport(f *testing.F) {
	f.Add(`{"v":1,"comments":[{"body":"b","quote":"some text","line_start":3,"status":"resolved","replies":[{"body":"r"}]},{"body":"c","line_start":1,"line_end":99}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		comments, err := readArchive(strings.NewReader(text), document.Parse("# Title\n\nHere is *some* text.\n"))
		for _, c := range comments {
			if err != nil || c.ID == "" || len(c.Body) > MaxText {
				t.Errorf("accepted %+v", c)
			}
		}
	})
}
