package sign

import (
	"crypto/ed25519"
	"strings"
	"testing"
	"time"

	"golang.org/x/crypto/ssh"
)

func TestAllowed(t *testing.T) {
	public, err := ssh.NewPublicKey(ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)).Public())
	if err != nil {
		t.Fatal(err)
	}
	key, now := strings.TrimSpace(string(ssh.MarshalAuthorizedKey(public))), time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC)
	for line, want := range map[string]string{
		"ann KEY":                             "allowed",
		"  ann,bob\tKEY a comment\r":          "allowed",
		`"Ann Lee" KEY`:                       "allowed",
		`ann namespaces="git,git-review" KEY`: "allowed",
		`ann NameSpaces="git*" KEY`:           "allowed",
		`ann valid-after="20260101",valid-before="202607011200Z" KEY`: "allowed",
		"# ann KEY":                          "not",
		`ann namespaces="git" KEY`:           "not",
		`ann namespaces="*,!git-review" KEY`: "not",
		`ann valid-before="20260101" KEY`:    "not",
		`ann valid-after="20270101" KEY`:     "not",
		"* cert-authority KEY":               "not",
		"KEY":                                "line 2 is not a name and a public key",
		"ann":                                "line 2 is not a name and a public key",
		`ann valid-before="soon" KEY`:        "is not a time",
		`ann namespace="git" KEY`:            "namespaces",
	} {
		keys, err := Allowed("signers", "\n"+strings.ReplaceAll(line, "KEY", key)+"\n", now)
		got := map[bool]string{true: "allowed", false: "not"}[keys[fingerprintOf(public)]]
		if err == nil && got != want || err != nil && (len(want) < 8 || !strings.Contains(err.Error(), want)) {
			t.Errorf("%s: %s, %v; want %s", line, got, err, want)
		}
	}
}
