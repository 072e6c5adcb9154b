package gate

import (
	"fmt"
	"testing"
)

func seen(seats ...string) (c Cover) {
	for i := 0; i < len(seats); i += 2 {
		c = c.or(Cover{Seats: []Seat{{Role: seats[i], Model: seats[i+1], ModelID: seats[i+1]}}})
	}
	return c
}

func TestCoverAlongSteps(t *testing.T) {
	for _, c := range []struct {
		name  string
		cover Cover
		want  string
	}{
		{"a role must see every step", seen("tests", "a", "security", "a").Then(seen("tests", "a")), "[tests] 1"},
		{"a reserve may finish a role", seen("tests", "a").Then(seen("tests", "b")), "[tests] 1"},
		{"the least-seen step counts", seen("tests", "a", "security", "b").Then(seen("tests", "a", "security", "a")), "[security tests] 1"},
		{"two models on each step are two", seen("tests", "a", "security", "b").Then(seen("tests", "c", "security", "d")), "[security tests] 2"},
		{"two ways add up", seen("tests", "a").Then(seen("tests", "a")).or(seen("tests", "b")), "[tests] 2"},
		{"different roles make no chain", seen("tests", "a").Then(seen("security", "a")), "[] 0"},
		{"an old lens counts for nothing", seen("tests", "a", "security", "b").under([]Lens{{"tests", ""}, {"security", "new"}}), "[tests] 1"},
	} {
		if got := fmt.Sprint(c.cover.Roles(), c.cover.Width); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestStrictestRuleHolds(t *testing.T) {
	p := Policy{MinRoles: 3, MinModels: 1, Rules: []Rule{
		{Match: NewPatterns("*.md"), MinRoles: new(0)},
		{Match: NewPatterns("./pay/**"), Roles: []string{"contracts"}, MinModels: new(2)},
		{Match: NewPatterns("**/keys/*"), MinRoles: new(5)},
	}}
	for path, want := range map[Path]string{
		"a.go": "{[] 3 1}", "docs/a.md": "{[] 0 0}", "pay/x/a.go": "{[contracts] 3 2}", "x/pay/a.go": "{[] 3 1}", "pay/a.md": "{[contracts] 0 2}", "a/keys/b.md": "{[] 5 1}",
	} {
		if got := fmt.Sprint(p.Need(path)); got != want {
			t.Errorf("%s needs %s, want %s", path, got, want)
		}
	}
}

func TestRating(t *testing.T) {
	open := func(role string, priority int) Finding {
		return Finding{State: Open, Blocking: priority < 2, Claim: Claim{Priority: priority, Confidence: 0.9}, Sources: []Source{{"m", role}}}
	}
	dismissed := open("security", 0)
	dismissed.State = Dismissed
	for want, findings := range map[float64][]Finding{
		5: {dismissed}, 4.9: {open("intent", 2)}, 4.8: {open("quality", 2)}, 4.6: {open("correctness", 2)}, 3.4: {open("tests", 1)}, 2.4: {open("intent", 0)},
		1.5: {open("correctness", 0), open("security", 0), open("tests", 0)},
	} {
		if got := Rate(findings).Score; got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestZeroVerdictRefuses(t *testing.T) {
	if (Verdict{}).Passed || (Need{MinRoles: 1}).MetBy(Cover{}) {
		t.Error("nothing passed for something")
	}
}
