package main

import "testing"

func TestHelpStaysText(t *testing.T) {
	if got, want := roff(`.review is "it's" --a\b`), `\&.review is \(dqit\(aqs\(dq \-\-a\eb`; got != want {
		t.Errorf("roff gave %s, want %s", got, want)
	}
	if got, want := markdown("with --pr: <a> [b] *.md ($HOME)"), "with `--pr`: \\<a> \\[b] \\*.md (`$HOME`)"; got != want {
		t.Errorf("markdown gave %s, want %s", got, want)
	}
}
