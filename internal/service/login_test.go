package service

import (
	"encoding/xml"
	"slices"
	"strings"
	"testing"
)

func TestLoginFilesKeepOddWords(t *testing.T) {
	argv, env, dir := []string{"/my tools/git-review", `a"$b\%<&`}, []string{"PATH=/a b:$c%"}, "/100% <odd>"
	unit := systemdUnit("spec", argv, env, dir)
	for _, want := range []string{`ExecStart="/my tools/git-review" "a\"$$b\\%%<&"`, `Environment="PATH=/a b:$c%%"`, "WorkingDirectory=/100%% <odd>/"} {
		if !strings.Contains(unit, want+"\n") {
			t.Errorf("no %s in\n%s", want, unit)
		}
	}
	var plist struct {
		Args    []string `xml:"dict>array>string"`
		Strings []string `xml:"dict>string"`
	}
	if err := xml.Unmarshal([]byte(launchdAgent("label", argv, env, dir, "/log")), &plist); err != nil || !slices.Equal(plist.Args, argv) || !slices.Contains(plist.Strings, dir) {
		t.Errorf("got %+v, %v", plist, err)
	}
}
