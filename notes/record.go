package notes

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"gitreview/gate"
)

// Record is one line of a note.
type Record struct {
	ID   string
	Kind string
	Line string // as stored, without its newline
	Err  error  // why this version cannot use it; the line is kept all the same
}

const (
	linePrefix = `{"v":1,"id":"`
	idDigits   = 32
)

// ErrNewer marks a record that a later git-review wrote.
var ErrNewer = errors.New("was written by a newer git-review; upgrade to read it")

// newRecord encodes a struct whose fields leave v, id and kind free.
func newRecord(kind string, value any) (Record, error) {
	var payload bytes.Buffer
	encoder := json.NewEncoder(&payload)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return Record{}, fmt.Errorf("encode %s: %w", kind, err)
	}
	rest := `"kind":"` + kind + `",` + strings.TrimSpace(payload.String())[1:]
	id := recordID(rest)
	return Record{ID: id, Kind: kind, Line: linePrefix + id + `",` + rest}, nil
}

// recordID hashes a line with its id left out. The rest is what follows the id.
func recordID(rest string) string { return gate.Digest(idDigits, `{"v":1,`+rest) }

// parseNote reads a note's lines. Blank ones, which stock git adds when it joins notes, and repeats are dropped.
func parseNote(text string) (records []Record) {
	seen := map[string]bool{}
	for line := range strings.Lines(text) {
		if line = strings.TrimRight(line, "\r\n"); strings.TrimSpace(line) != "" && !seen[line] {
			seen[line] = true
			records = append(records, parseRecord(line))
		}
	}
	return records
}

func parseRecord(line string) Record {
	if after, ok := strings.CutPrefix(line, linePrefix); ok {
		id, rest, _ := strings.Cut(after, `",`)
		if kind, ok := strings.CutPrefix(rest, `"kind":"`); ok && id == recordID(rest) {
			kind, _, _ = strings.Cut(kind, `"`)
			return Record{ID: id, Kind: kind, Line: line}
		}
	}
	var version struct{ V int }
	if json.Unmarshal([]byte(line), &version) == nil && version.V > 1 {
		return Record{Line: line, Err: ErrNewer}
	}
	return Record{Line: line, Err: errors.New("is damaged")}
}

// As returns a record's value, if it is of a kind.
func As[T any](r Record, kind string) (value T, ok bool) {
	ok = r.Kind == kind && json.Unmarshal([]byte(r.Line), &value) == nil
	return value, ok
}

// decode returns the records of one kind, and the first reason why a line of the note could not be used.
func decode[T any](records []Record, kind string, identify func(*T, string)) (values []T, doubt error) {
	for _, r := range records {
		err := r.Err
		if err == nil && r.Kind == kind {
			var value T
			if err = json.Unmarshal([]byte(r.Line), &value); err == nil {
				if identify != nil {
					identify(&value, r.ID)
				}
				values = append(values, value)
			} else {
				err = fmt.Errorf("record %s %w: %w", r.ID, gate.ErrDoubt, err)
			}
		}
		if doubt == nil {
			doubt = err
		}
	}
	return values, doubt
}
