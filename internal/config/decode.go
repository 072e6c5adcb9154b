package config

import (
	"cmp"
	"errors"
	"reflect"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"gitreview/internal/fault"
)

// Source is the file that a set of values was read from. Its zero value stands for the defaults.
type Source struct {
	Name string
	keys []string // dotted, lower case
}

// Of names where a dotted key's value came from.
func (s Source) Of(key string) string {
	if slices.Contains(s.keys, strings.ToLower(key)) {
		return s.Name
	}
	return "default"
}

func decode(name string, data []byte, into any) (Source, error) {
	text := Text(string(data))
	if err := checkVersion(name, text); err != nil {
		return Source{}, err
	}
	meta, err := toml.Decode(text, into)
	if e, ok := errors.AsType[toml.ParseError](err); ok {
		return Source{}, fault.Usage.Errorf("%s: line %d: %s; correct that line", name, e.Position.Line, e.Message)
	}
	if err != nil {
		return Source{}, fault.Usage.Errorf("%s: %s; correct that value", name, strings.TrimPrefix(err.Error(), "toml: "))
	}
	if unknown := meta.Undecoded(); len(unknown) > 0 {
		return Source{}, fault.Usage.Errorf("%s: %w", name, strayKey{unknownKey(unknown[0], reflect.TypeOf(into).Elem()), unknown[0]})
	}
	source := Source{Name: name}
	plain := true
	for _, k := range meta.Keys() {
		source.keys = append(source.keys, strings.ToLower(k.String()))
		plain = plain && k.String() == fold(k.String())
	}
	if !plain {
		var tables map[string]any
		_, _ = toml.Decode(text, &tables) // it has been read once
		if key := repeated(tables); key != "" {
			return Source{}, fault.Usage.Errorf("%s: %q is there twice, in different letter case; keep one", name, key)
		}
	}
	return source, nil
}

func fold(key string) string { return strings.ToLower(strings.ToUpper(key)) }

// repeated returns a key that one table has in two spellings. The decoder would take either, by chance.
func repeated(value any) (key string) {
	switch v := value.(type) {
	case map[string]any:
		seen := map[string]bool{}
		for name, inner := range v {
			if seen[fold(name)] {
				return fold(name)
			}
			seen[fold(name)], key = true, cmp.Or(key, repeated(inner))
		}
	case []map[string]any:
		for _, inner := range v {
			key = cmp.Or(key, repeated(inner))
		}
	case []any:
		for _, inner := range v {
			key = cmp.Or(key, repeated(inner))
		}
	}
	return key
}

// unknownKey explains the first part of a key that the file's type has no field for.
func unknownKey(key toml.Key, root reflect.Type) error {
	t := root
	for i, part := range key {
		for t.Kind() == reflect.Slice {
			t = t.Elem()
		}
		if t.Kind() == reflect.Map {
			t = t.Elem()
			continue
		}
		valid := fields(t)
		if at := slices.IndexFunc(valid, named(part)); at >= 0 {
			t = valid[at].Type
			continue
		}
		return misplaced(key[:i+1], root, valid)
	}
	return fault.Usage.Errorf("unknown key %q; remove it", key)
}

// misplaced tells a key in the wrong file or table from a misspelt one.
func misplaced(key toml.Key, root reflect.Type, valid []field) error {
	last := key[len(key)-1]
	if root != reflect.TypeFor[User]() && root != reflect.TypeFor[Policy]() {
		return misspelt(key, valid)
	}
	if slices.ContainsFunc(fields(reflect.TypeFor[User]()), named(last)) {
		if root == reflect.TypeFor[Policy]() {
			return fault.Usage.Errorf("a repository may not set %q; move it to your own config.toml", key)
		}
		return fault.Usage.Errorf("unknown key %q; move %s to the top of the file, above the first table", key, last)
	}
	for _, table := range fields(reflect.TypeFor[Policy]()) {
		if slices.ContainsFunc(fields(table.Type), named(last)) {
			return fault.Usage.Errorf("unknown key %q; move it under [%s]", key, table.key)
		}
	}
	return misspelt(key, valid)
}

func misspelt(key toml.Key, valid []field) error {
	var names []string
	for _, f := range valid {
		names = append(names, strings.TrimSuffix(key.String(), key[len(key)-1:].String())+f.key)
	}
	return fault.Unknown("key", key.String(), names)
}

type field struct {
	reflect.StructField
	key string
}

func named(key string) func(field) bool {
	return func(f field) bool { return strings.EqualFold(f.key, key) }
}

func fields(t reflect.Type) (list []field) {
	if t.Kind() != reflect.Struct {
		return nil
	}
	for _, f := range reflect.VisibleFields(t) {
		if key := f.Tag.Get("toml"); key != "" && key != "-" {
			list = append(list, field{f, key})
		}
	}
	return list
}
