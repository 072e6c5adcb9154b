package checks

import "strings"

// MaskKeyLine hides a line that could be from the body of a key, for text that shows too little around it to tell.
func MaskKeyLine(line string) string {
	const upper, lower = "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "abcdefghijklmnopqrstuvwxyz"
	body := strings.TrimSpace(line)
	if len(body) < 60 || len(body) > 76 || strings.Trim(body, upper+lower+"0123456789+/=") != "" ||
		!strings.ContainsAny(body, upper) || !strings.ContainsAny(body, lower) {
		return line
	}
	return strings.Replace(line, body, Placeholder, 1)
}
