package api

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

const schemaName = "answer"

// walkSchema visits a schema and each one within it, with the path prefix by which sjson reaches its keywords.
func walkSchema(node gjson.Result, prefix string, visit func(node gjson.Result, prefix string)) {
	if !node.IsObject() {
		return
	}
	visit(node, prefix)
	walkSchema(node.Get("items"), prefix+"items.", visit)
	for _, group := range []string{"properties", "$defs", "definitions", "anyOf", "allOf", "oneOf"} {
		group = gjson.Escape(group)
		node.Get(group).ForEach(func(name, child gjson.Result) bool {
			walkSchema(child, prefix+group+"."+gjson.Escape(name.String())+".", visit)
			return true
		})
	}
}

// isStrict reports whether OpenAI can enforce a schema: each object is closed and requires all its properties.
func isStrict(schema json.RawMessage) bool {
	strict := true
	walkSchema(gjson.ParseBytes(schema), "", func(node gjson.Result, _ string) {
		if isObjectSchema(node) && (node.Get("additionalProperties").Type != gjson.False || len(node.Get("required").Array()) != len(node.Get("properties").Map())) {
			strict = false
		}
	})
	return strict
}

func isObjectSchema(node gjson.Result) bool {
	return slices.ContainsFunc(node.Get("type").Array(), func(t gjson.Result) bool { return t.Str == "object" })
}

// withoutBounds returns a schema as Anthropic takes it: objects closed, and bounds moved into the descriptions.
// The caller validates the answer against the original.
func withoutBounds(schema json.RawMessage) json.RawMessage {
	out := string(schema)
	// The paths come from the document itself, so sjson has nothing to object to.
	walkSchema(gjson.Parse(out), "", func(node gjson.Result, prefix string) {
		var bounds []string
		for _, keyword := range []string{"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minLength", "maxLength", "minItems", "maxItems", "uniqueItems"} {
			if value := node.Get(keyword); value.Exists() {
				bounds = append(bounds, keyword+" "+value.Raw)
				out, _ = sjson.Delete(out, prefix+keyword)
			}
		}
		if bounds != nil {
			out, _ = sjson.Set(out, prefix+"description", strings.TrimSpace(node.Get("description").Str+" ("+strings.Join(bounds, ", ")+")"))
		}
		if node.Get("properties").IsObject() && !node.Get("additionalProperties").Exists() {
			out, _ = sjson.Set(out, prefix+"additionalProperties", false)
		}
	})
	return json.RawMessage(out)
}
