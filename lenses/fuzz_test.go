package lenses

import (
	"encoding/json"
	"testing"
)

func TestARepeatedKeyIsRefusedAtAnyDepthAndInAnySpelling(t *testing.T) {
	for text, repeats := range map[string]bool{
		`{"findings":[1],"findings":[]}`:         true,
		`{"findings":[1],"FINDING\u017f":[]}`:    true,
		`{"a":[{"priority":0,"Priority":3}]}`:    true,
		`{"a":{"b":1e999},"c":[],"a":null}`:      true,
		`{"a":"a","b":["a","a"],"c":{"a":"c"}}`:  false,
		`[{"a":1},{"a":2}]`:                      false,
		`prose that quotes {"a":1,"a":2} is not`: false,
	} {
		if err := Unambiguous(text); (err != nil) != repeats {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func FuzzSalvage(f *testing.F) {
	f.Add(`{"files_reviewed":["a"],"findings":[{"title":"t","priority":1,"confidence":0.9}]}`)
	f.Add(`{"findings":[{"title":7},{"title":"t","priority":0,"confidence":1},{"title":"cut`)
	f.Fuzz(func(t *testing.T, text string) {
		found := Salvage(text)
		for _, c := range found {
			if err := c.check(); err != nil {
				t.Errorf("kept a finding with %v", err)
			}
		}
		if a, err := ParseAnswer(text, nil); err == nil && len(found) != len(a.Findings) {
			t.Errorf("kept %d of the %d findings of a good answer", len(found), len(a.Findings))
		}
	})
}

func FuzzParseResults(f *testing.F) {
	f.Add(`{"results":[{"id":"a","valid":false,"confidence":0.9,"reason":"r"}]}`)
	f.Add(`{"results":[{"id":"a","valid":true,"valid":false,"confidence":1}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		results, err := ParseResults(text)
		for _, r := range results {
			if err != nil || r.Valid == nil || *r.Confidence < 0 || *r.Confidence > 1 {
				t.Errorf("accepted %+v", r)
			}
		}
		var value any
		if json.Unmarshal([]byte(text), &value) == nil {
			twice := `{"k":` + text + `,"K":0}`
			if json.Valid([]byte(twice)) && Unambiguous(twice) == nil {
				t.Errorf("accepted %s", twice)
			}
		}
	})
}
