package panel

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gitreview/internal/checks"
)

// shape is as much of JSON Schema as the panels' schemas use.
type shape struct {
	Type       string
	Enum       []string
	Required   []string
	Properties map[string]*shape
	Items      *shape
}

// accept returns an answer as JSON that holds just what its schema asks for, with credentials masked.
// Prose, which has no schema, becomes the field "text". The error is for the seat to read.
func accept(schema json.RawMessage, text string) ([]byte, error) {
	if schema == nil {
		return json.Marshal(map[string]string{"text": checks.Mask("", strings.TrimSpace(text))})
	}
	var s shape
	if err := json.Unmarshal(schema, &s); err != nil {
		return nil, err
	}
	var value any
	if json.Unmarshal([]byte(text), &value) != nil {
		return nil, errors.New("the answer is not one JSON object")
	}
	value, err := s.conform("answer", value)
	if err != nil {
		return nil, err
	}
	return json.Marshal(value)
}

func (s *shape) conform(name string, value any) (_ any, err error) {
	switch v := value.(type) {
	case string:
		if s.Enum != nil && !slices.Contains(s.Enum, v) {
			return nil, fmt.Errorf("%s is not one of %s", name, strings.Join(s.Enum, ", "))
		}
		if s.Type == "string" {
			return checks.Mask("", v), nil
		}
	case float64:
		if s.Type == "integer" && v == math.Trunc(v) {
			return int(max(min(v, math.MaxInt32), math.MinInt32)), nil
		}
	case []any:
		if s.Type == "array" {
			for i := 0; i < len(v) && err == nil; i++ {
				v[i], err = s.Items.conform(fmt.Sprintf("%s[%d]", name, i), v[i])
			}
			return v, err
		}
	case map[string]any:
		if s.Type == "object" {
			kept := map[string]any{}
			for _, field := range s.Required {
				if kept[field], err = s.Properties[field].conform(name+"."+field, v[field]); err != nil {
					return nil, err
				}
			}
			return kept, nil
		}
	}
	return nil, fmt.Errorf("%s is missing, or is not of type %s", name, s.Type)
}

// typicalAnswer is the bytes that a rehearsal allows for each answer that a later prompt quotes.
const typicalAnswer = 3000

// rehearsed is a rehearsal's verdict. It ends a plan, and no moderator can give it.
const rehearsed = Approved

// standIn is a rehearsal's answer to any call.
func standIn() []byte {
	return fmt.Appendf(nil, `{"text":%[1]q,"answer":%[1]q,"verdict":%q}`, strings.Repeat("x", typicalAnswer), rehearsed)
}
