package forge

import "testing"

func TestPlace(t *testing.T) {
	f := File{Patch: "@@ -1,2 +1,3 @@\n a\n+b\n c\n@@ -9,2 +9,0 @@\n-x\n-y\n@@ -20,2 +19,2 @@ func\n d\r\n-e\n+f\n\\ No newline at end of file"}
	for lines, want := range map[[2]int]Place{
		{2, 2}: {First: 2, Last: 2}, {2, 0}: {First: 2, Last: 2}, {2, 20}: {First: 2, Last: 3, OldLast: 2},
		{5, 19}: {First: 19, Last: 19, OldLast: 20}, {20, 99}: {First: 20, Last: 20}, {9, 9}: {}, {21, 22}: {}, {0, 0}: {},
	} {
		if got, ok := f.Place(lines[0], lines[1]); got != want || ok != (want != Place{}) {
			t.Errorf("lines %v are at %+v, want %+v", lines, got, want)
		}
	}
	if _, ok := (File{}).Place(1, 1); ok {
		t.Error("a file with no patch has a place")
	}
}
