package gate

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gitreview/internal/change"
)

// Fingerprint recognises the same edit on a moved base. It is "" where the edit's place could be mistaken.
// docs/format.md fixes its bytes.
func (j *Judge) Fingerprint(s Step) string {
	fp, ok := j.fingerprints[s]
	if !ok {
		if s.Old.blob() && s.New.blob() && j.plain(s.Old) && j.plain(s.New) {
			fp = fingerprint(s, j.Diff(s))
		}
		j.fingerprints[s] = fp
	}
	return fp
}

func fingerprint(s Step, d change.Diff) string {
	hunks := d.Hunks(3)
	if ambiguous(d.Old, hunks) {
		return ""
	}
	h := sha256.New()
	_, _ = fmt.Fprintf(h, "git-review fingerprint 1\n%s\x00%s\x00%s %s\n", s.OldPath(), s.Path, s.Old.Mode(), s.New.Mode())
	var buf []byte
	for _, hunk := range hunks {
		h.Write([]byte("@\n"))
		for row := range d.Rows(hunk) {
			buf = strconv.AppendInt(append(buf[:0], row.Sign), int64(len(row.Text)), 10)
			buf = append(append(buf, ':'), row.Text...)
			h.Write(buf)
		}
	}
	return hex.EncodeToString(h.Sum(nil))
}

// ambiguous says whether some hunk's context and removed lines occur twice in the old content.
func ambiguous(old []string, hunks []change.Hunk) bool {
	at := make(map[string][]int, len(hunks))
	anchor := make([]int, len(hunks))
	for n, h := range hunks {
		if h.Old == h.OldEnd {
			return true
		}
		// Search by the hunk's longest line, which is likely to be its rarest.
		anchor[n] = h.Old
		for i := h.Old; i < h.OldEnd; i++ {
			if len(old[i]) > len(old[anchor[n]]) {
				anchor[n] = i
			}
		}
		at[old[anchor[n]]] = nil
	}
	for i, line := range old {
		if seen, ok := at[line]; ok {
			at[line] = append(seen, i)
		}
	}
	for n, h := range hunks {
		lines := old[h.Old:h.OldEnd]
		for _, i := range at[old[anchor[n]]] {
			start := i - (anchor[n] - h.Old)
			if start != h.Old && start >= 0 && start+len(lines) <= len(old) && slices.Equal(old[start:start+len(lines)], lines) {
				return true
			}
		}
	}
	return false
}

// Digest hashes parts that hold no NUL into so many hexadecimal digits.
func Digest(digits int, parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:(digits+1)/2])[:digits]
}

// IsHex says whether text has only the lower-case hexadecimal digits of an id.
func IsHex(text string) bool { return strings.Trim(text, "0123456789abcdef") == "" }
