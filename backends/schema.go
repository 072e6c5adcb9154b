package backends

import (
	"encoding/json"
	"slices"

	"github.com/tidwall/gjson"
)

// WalkSchema visits a schema and each one within it, with the path prefix by which sjson reaches its keywords.
func WalkSchema(node gjson.Result, prefix string, visit func(node gjson.Result, prefix string)) {
	if !node.IsObject() {
		return
	}
	visit(node, prefix)
	WalkSchema(node.Get("items"), prefix+"items.", visit)
	for _, group := range []string{"properties", "$defs", "definitions", "anyOf", "allOf", "oneOf"} {
		group = gjson.Escape(group)
		node.Get(group).ForEach(func(name, child gjson.Result) bool {
			WalkSchema(child, prefix+group+"."+gjson.Escape(name.String())+".", visit)
			return true
		})
	}
}

// IsStrict reports whether OpenAI can enforce a schema: each object is closed and requires all its properties.
func IsStrict(schema json.RawMessage) bool {
	strict := true
	WalkSchema(gjson.ParseBytes(schema), "", func(node gjson.Result, _ string) {
		if isObjectSchema(node) && (node.Get("additionalProperties").Type != gjson.False || len(node.Get("required").Array()) != len(node.Get("properties").Map())) {
			strict = false
		}
	})
	return strict
}

func isObjectSchema(node gjson.Result) bool {
	return slices.ContainsFunc(node.Get("type").Array(), func(t gjson.Result) bool { return t.Str == "object" })
}
