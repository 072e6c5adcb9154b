package backend

import (
	"testing"

	"gitreview/internal/qa/report"
	"gitreview/lenses"
)

func TestOnlyProofPasses(t *testing.T) {
	const met, unmet = `{"command":"a","observed":"b","met":true}`, `{"command":"a","observed":"b","met":false}`
	for cases, want := range map[string]string{
		`{"id":1,"checks":[` + met + `]}`:                                      report.Pass,
		`{"id":1,"checks":[` + met + `,` + unmet + `],"status":"PASS"}`:        report.Fail,
		`{"id":1,"checks":[` + unmet + `]},{"id":1,"checks":[` + met + `]}`:    report.Fail,
		`{"id":1,"checks":[` + unmet + `],"blocked":"no database"}`:            report.Fail,
		`{"id":1,"checks":[` + met + `],"blocked":"no database"}`:              report.Blocked,
		`{"id":1,"checks":[` + met + `,{"command":"a","met":true}]}`:           report.Blocked,
		`{"id":1,"checks":[{"command":" ","observed":"it works","met":true}]}`: report.Blocked,
		`{"id":1,"checks":[{"command":"a","observed":"b"}]}`:                   report.Blocked,
		`{"id":1,"checks":[],"status":"PASS"}`:                                 report.Blocked,
		`{"id":2,"checks":[` + met + `]}`:                                      report.Blocked,
	} {
		accounts, err := lenses.ParseAccounts(`{"cases":[` + cases + `]}`)
		var c report.Case
		if c.End(judge(&c, 1, accounts, nil), 0); err != nil || c.Status != want {
			t.Errorf("%s: %s, %v", cases, c.Status, err)
		}
	}
}
