package report

import (
	"encoding/xml"
	"strings"
	"testing"

	"gitreview/internal/qa/suite"
)

func TestJUnitStaysValid(t *testing.T) {
	const rough = "\x00\x1b[2J\xff\uffff\u202e]]></testcase>&\"\n::error::x"
	r := New("task", suite.Plan{Cases: []suite.Case{{Suite: rough, Title: rough}, {Suite: "b.md", Title: "unreached"}}})
	r.Cases[0].Prove("%s", rough)
	r.Cases[0].End(Failf("%s", rough), 0)
	r.Cases[0].Log = rough
	r.Close(nil, 0)
	text, err := r.JUnit()
	if err != nil {
		t.Fatal(err)
	}
	var read struct {
		Failures int        `xml:"failures,attr"`
		Errors   int        `xml:"errors,attr"`
		Cases    []struct{} `xml:"testsuite>testcase"`
	}
	if err := xml.Unmarshal([]byte(text), &read); err != nil || read.Failures != 1 || read.Errors != 1 || len(read.Cases) != 2 || strings.ContainsAny(text, "\x00\x1b\u202e") {
		t.Errorf("%+v, %v\n%s", read, err, text)
	}
}
