package scripted

import (
	"fmt"

	"github.com/tidwall/gjson"

	"gitreview/backends"
)

// said is the stand-in's prose.
func said(req backends.Request) string {
	return fmt.Sprintf("%s by %s on %s", req.Purpose, req.Role, req.Model)
}

// fit returns a value that satisfies a schema: the first of each enum, one item in each list, and the first line of
// the file f wherever code is cited.
func fit(schema gjson.Result, name, prose string) any {
	switch kind := schema.Get("type").Str; {
	case schema.Get("enum").Exists():
		return schema.Get("enum.0").Value()
	case kind == "object":
		object := map[string]any{}
		for field, inner := range schema.Get("properties").Map() {
			object[field] = fit(inner, field, prose)
		}
		return object
	case kind == "array":
		return []any{fit(schema.Get("items"), name, prose)}
	case kind == "boolean":
		return false
	case kind != "string":
		return 1
	case name == "file":
		return "f"
	case name == "quote":
		return "line 1"
	}
	return name + " in " + prose
}
