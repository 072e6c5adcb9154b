package subject

import "testing"

func FuzzPatch(f *testing.F) {
	f.Add("--- a/f\n+++ b/f\n@@ -3,2 +3,2 @@\n x\n-a\n+b\n@@ -9,0 +10 @@\n+c\n")
	f.Add("diff --git a/a b/b\r\nsimilarity index 100%\r\nrename from a\r\nrename to b\r\n")
	f.Fuzz(func(t *testing.T, text string) {
		files, _ := ParsePatch("fuzz", text)
		e := &excerpts{texts: map[string]string{}, room: 1 << 20}
		for _, file := range files {
			steps, err := e.add(file)
			if err == nil && (len(steps) == 0 || steps[0].New != "" && !e.Has(steps[0].New.ID())) {
				t.Errorf("%+v has no content", steps)
			}
		}
	})
}
