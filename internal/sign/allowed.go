package sign

import (
	"errors"
	"fmt"
	"path"
	"strings"
	"time"

	"golang.org/x/crypto/ssh"

	"gitreview/internal/fault"
)

// AllowedPath is where a repository lists the keys whose records count.
const AllowedPath = ".review/allowed_signers"

// Allowed returns the fingerprints of the keys that a file in ssh-keygen's allowed signers format lets sign records
// at a moment. The name says where the file was found.
func Allowed(name, text string, now time.Time) (map[string]bool, error) {
	keys, n := map[string]bool{}, 0
	for line := range strings.Lines(text) {
		if n, line = n+1, strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		key, _, options, _, err := ssh.ParseAuthorizedKey([]byte(afterPrincipals(line)))
		if err != nil {
			return nil, fault.Usage.Errorf("%s: line %d is not a name and a public key; write it as: ann@example.com ssh-ed25519 AAAA...", name, n)
		}
		counts := true
		for _, option := range options {
			allows, err := allows(option, now)
			if err != nil {
				return nil, fault.Usage.Errorf("%s: line %d: %w", name, n, err)
			}
			counts = counts && allows
		}
		if counts {
			keys[fingerprintOf(key)] = true
		}
	}
	return keys, nil
}

func afterPrincipals(line string) string {
	if quoted, ok := strings.CutPrefix(line, `"`); ok {
		_, rest, _ := strings.Cut(quoted, `"`)
		return rest
	}
	return line[strings.IndexAny(line+" ", " \t"):]
}

// allows applies one option of a line. An authority's line allows nothing: each key must be listed.
func allows(option string, now time.Time) (bool, error) {
	name, value, _ := strings.Cut(option, "=")
	switch value = strings.Trim(value, `"`); strings.ToLower(name) {
	case "cert-authority":
		return false, nil
	case "namespaces":
		return matches(value, Namespace), nil
	case "valid-after":
		from, err := parseTime(value)
		return !now.Before(from), err
	case "valid-before":
		until, err := parseTime(value)
		return !now.After(until), err
	}
	return false, fault.Unknown("option", name, []string{"namespaces", "valid-after", "valid-before", "cert-authority"})
}

// matches applies a list of patterns, in which one that starts with ! vetoes.
func matches(patterns, name string) (matched bool) {
	for pattern := range strings.SplitSeq(patterns, ",") {
		pattern, veto := strings.CutPrefix(pattern, "!")
		if ok, _ := path.Match(pattern, name); ok && veto {
			return false
		} else if ok {
			matched = true
		}
	}
	return matched
}

// parseTime reads every time as UTC, so that a laptop and CI agree.
func parseTime(value string) (time.Time, error) {
	const layout = "20060102150405"
	digits := strings.TrimSuffix(strings.ToUpper(value), "Z")
	t, err := time.Time{}, errors.ErrUnsupported
	if n := len(digits); n == 8 || n == 12 || n == 14 {
		t, err = time.Parse(layout[:n], digits)
	}
	if err != nil {
		return t, fmt.Errorf("%q is not a time; write it as YYYYMMDD or YYYYMMDDHHMM", value)
	}
	return t, nil
}
