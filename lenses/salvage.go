package lenses

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"gitreview/internal/render"
)

// Salvage returns the well-formed findings of an answer that was not accepted, even of one that breaks off.
func Salvage(text string) (found []Claimed) {
	gjson.Parse(text[max(0, strings.IndexByte(text, '{')):]).ForEach(func(key, list gjson.Result) bool {
		if fold(key.Str) != "findings" {
			return true
		}
		for _, entry := range list.Array() {
			var c Claimed
			if json.Unmarshal([]byte(entry.Raw), &c) == nil && c.check() == nil {
				found = append(found, c)
			}
		}
		return true
	})
	return found
}

// Unambiguous refuses JSON in which an object has a key twice, since a decoder would let the second hide the first.
// Any other text is for a parser to refuse.
func Unambiguous(text string) error {
	if !json.Valid([]byte(text)) {
		return nil
	}
	type level struct {
		keys  map[string]bool // nil in a list
		keyed bool            // its next token begins a value
	}
	tokens, open := json.NewDecoder(strings.NewReader(text)), []level{{}}
	tokens.UseNumber()
	for token, end := tokens.Token(); end == nil; token, end = tokens.Token() {
		in := &open[len(open)-1]
		if key, ok := token.(string); ok && in.keys != nil && !in.keyed {
			if in.keys[fold(key)] {
				return fmt.Errorf("an object of the answer has the key %q twice", render.Clip(key, 40))
			}
			in.keys[fold(key)], in.keyed = true, true
			continue
		}
		switch in.keyed = false; token {
		case json.Delim('{'):
			open = append(open, level{keys: map[string]bool{}})
		case json.Delim('['):
			open = append(open, level{})
		case json.Delim('}'), json.Delim(']'):
			open = open[:len(open)-1]
		}
	}
	return nil
}

// fold gives one spelling to the keys that encoding/json takes for the same.
func fold(key string) string { return strings.ToLower(strings.ToUpper(key)) }
