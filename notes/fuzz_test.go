package notes

import (
	"slices"
	"strings"
	"testing"

	"gitreview/gate"
)

func FuzzKeys(f *testing.F) {
	f.Add("a b\n\"\xe9", uint16(3))
	f.Add("page 2", uint16(0))
	f.Fuzz(func(t *testing.T, name string, page uint16) {
		Key(name).Files()
		if list, n, ok := Key("git-review key 1\ntask\x00" + name).inList(); !ok || list.page(n) != Key("git-review key 1\ntask\x00"+name) {
			t.Errorf("it is page %d of %q", n, list)
		}
		if name == "" || strings.Contains(name, "\x00") { // no path is
			return
		}
		files := []gate.Step{{Path: gate.Path(name), New: "100644:ab"}, {Path: "z", Old: "100755:cd"}}
		if got := Manifest(files).Files(); !slices.Equal(got, files) {
			t.Errorf("the manifest reads as %+v", got)
		}
		key := fromKey(gate.Path(name), gate.Absent)
		if list, n, ok := key.page(int(page)).inList(); !ok || list != key || n != int(page) {
			t.Errorf("page %d reads as page %d of %q", page, n, list)
		}
		r, err := newRecord("finding", gate.Raise{Claim: gate.Claim{File: gate.Path(name)}})
		if back, ok := As[gate.Raise](parseRecord(r.Line), "finding"); err != nil || !ok || string(back.File) != name {
			t.Errorf("the path reads as %q: %v", back.File, err)
		}
	})
}

// FuzzRecords gives its records the right ids, as anyone who can push notes could.
func FuzzRecords(f *testing.F) {
	f.Add(`"kind":"finding","finding":"a","priority":1,"confidence":0.9,"file":"f","unproven":true,"run":"r"}
"kind":"validation","finding":"a","valid":false,"confidence":0.9,"run":"r"}
"kind":"anchor","finding":"a","start":1,"end":2,"open":true}
"kind":"fixed","finding":"a","edits":[{}]}
"kind":"decision","finding":"a","action":"dismiss","priority":1,"severe":true}`)
	f.Fuzz(func(t *testing.T, rests string) {
		var note strings.Builder
		for rest := range strings.SplitSeq(rests, "\n") {
			note.WriteString(linePrefix + recordID(rest) + `",` + rest + "\n")
		}
		records, refused := Check(note.String())
		if refused != nil {
			return
		}
		d, doubt := DossierOf("a", records)
		if doubt != nil && !slices.ContainsFunc(records, func(r Record) bool { return r.Err != nil }) {
			t.Errorf("a sync would take in what cannot be read: %v", doubt)
		}
		if len(d.Raises) == 0 {
			return
		}
		slices.Reverse(records)
		other, _ := DossierOf("a", records)
		if a, b := gate.Recall(d), gate.Recall(other); a.State != b.State || a.Blocking != b.Blocking || a.Claim != b.Claim {
			t.Errorf("the order of lines decides: %+v, or %+v", a, b)
		}
	})
}
