package notes

import (
	"os"
	"regexp"
	"testing"
)

// A list that a union does not know for one would get another clone's records on old pages, where readers do not look.
func TestUnionKnowsEveryPagedKey(t *testing.T) {
	page, err := os.ReadFile("../docs/format.md")
	if err != nil {
		t.Fatal(err)
	}
	rows := regexp.MustCompile("(?m)^\\| (`[^|]+)\\|[^|]+\\|[^|]+\\|( yes)? \\|").FindAllStringSubmatch(string(page), -1)
	if len(rows) < 10 {
		t.Fatalf("the table of keys has %d rows", len(rows))
	}
	for _, row := range rows {
		for _, kind := range regexp.MustCompile(`\w+`).FindAllString(row[1], -1) {
			if _, _, paged := newKey(kind, "x").page(1).inList(); paged != (row[2] != "") {
				t.Errorf("a union takes %s for paged: %v; docs/format.md says otherwise", kind, paged)
			}
		}
	}
}
