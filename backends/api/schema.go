package api

import (
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"gitreview/backends"
)

const schemaName = "answer"

// withoutBounds returns a schema as Anthropic takes it: objects closed, and bounds moved into the descriptions.
// The caller validates the answer against the original.
func withoutBounds(schema json.RawMessage) json.RawMessage {
	out := string(schema)
	// The paths come from the document itself, so sjson has nothing to object to.
	backends.WalkSchema(gjson.Parse(out), "", func(node gjson.Result, prefix string) {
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
