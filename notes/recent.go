package notes

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"gitreview/gate"
)

// Archive is the part of git that can say what the notes have gained.
type Archive interface {
	// EachBlobSince visits the files that a ref has gained or changed since a time.
	EachBlobSince(ref string, since time.Time, visit func(path string, content io.Reader) error) error
}

// Activity is what a period added to the notes. It is for statistics: it goes by clocks, so no verdict may rest on it.
type Activity struct {
	Ended    map[string]bool // the runs that ended in the period, complete or not
	Findings []string        // every finding that was raised in it, and some older ones
}

// Recent reads only the notes that have changed since a time.
func Recent(repo Archive, since time.Time) (Activity, error) {
	ended, findings, from := map[string]bool{}, map[string]bool{}, since.UTC().Format(TimeFormat)
	err := repo.EachBlobSince(Ref, since, func(path string, content io.Reader) error {
		if strings.HasPrefix(path, "keys/") {
			return nil
		}
		text, err := io.ReadAll(content)
		records := parseNote(string(text))
		for _, kind := range []string{"iteration", "attempt"} {
			iterations, _ := decode[Iteration](records, kind, nil)
			for _, it := range iterations {
				for _, run := range it.Runs {
					ended[run] = it.Time >= from
				}
			}
		}
		raises, _ := decode[gate.Raise](records, "finding", nil)
		for _, r := range raises {
			findings[r.Finding] = true
		}
		return err
	})
	if err != nil {
		return Activity{}, fmt.Errorf("read the notes: %w", err)
	}
	return Activity{ended, slices.Sorted(maps.Keys(findings))}, nil
}
