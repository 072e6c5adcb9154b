package corpus

import (
	"os"
	"path/filepath"
	"testing"

	"gitreview/internal/fault"
)

func FuzzSuite(f *testing.F) {
	f.Add([]byte(`{"v":1,"cases":[{"id":"a","head":"HEAD","issues":[{"file":"\"caf\\xe9\"","line_start":1,"also":[{"file":"b"}]}]}]}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		given, c := filepath.Join(t.TempDir(), "given.json"), Corpus{Dir: t.TempDir()}
		if err := os.WriteFile(given, text, 0o600); err != nil {
			t.Fatal(err)
		}
		if err := read(given, &c, true); err != nil {
			if fault.KindOf(err) != fault.Usage {
				t.Errorf("not a usage error: %v", err)
			}
			return
		}
		c.V, c.ID = 1, Digest(c.Cases)
		if err := c.Save(listFile, c); err != nil {
			t.Fatal(err)
		}
		if _, err := Open(c.Dir); err != nil {
			t.Errorf("frozen, it does not open: %v", err)
		}
	})
}
