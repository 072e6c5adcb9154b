package config

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
)

// Setting is one effective value and where it came from.
type Setting struct {
	Key    string `json:"key"`
	Value  any    `json:"value"`
	Source string `json:"source"`
}

// Settings lists the user's values, then those of the policy in force.
func (u *User) Settings(policy Policy) []Setting {
	own := slices.DeleteFunc(flatten("", reflect.ValueOf(*u), u.Source.Of), func(s Setting) bool { return ofPolicy(s.Key) })
	return append(own, flatten("", reflect.ValueOf(policy), policy.Source.Of)...)
}

func ofPolicy(key string) bool {
	return strings.HasPrefix(key, "gate.") || strings.HasPrefix(key, "review.")
}

func flatten(key string, v reflect.Value, source func(string) string) (list []Setting) {
	join := func(name string) string { return strings.TrimPrefix(key+"."+name, ".") }
	// The entries of a map or list have no defaults, so only what the file sets is worth showing.
	entry := func(label, plain string, v reflect.Value) {
		for _, s := range flatten(plain, v, source) {
			if value := reflect.ValueOf(s.Value); value.IsValid() && !value.IsZero() && s.Source != "default" {
				s.Key = label + strings.TrimPrefix(s.Key, plain)
				list = append(list, s)
			}
		}
	}
	switch {
	case v.Kind() == reflect.Struct && v.Type() != reflect.TypeFor[Duration]():
		for _, f := range fields(v.Type()) {
			list = append(list, flatten(join(f.key), v.FieldByIndex(f.Index), source)...)
		}
	case v.Kind() == reflect.Map:
		byName := map[string]reflect.Value{}
		for k, value := range v.Seq2() {
			byName[k.String()] = value
		}
		for _, name := range slices.Sorted(maps.Keys(byName)) {
			quoted := join(toml.Key{name}.String())
			entry(quoted, quoted, byName[name])
		}
	case v.Kind() == reflect.Slice && v.Type().Elem().Kind() == reflect.Struct:
		for i := range v.Len() {
			entry(fmt.Sprintf("%s[%d]", key, i), key, v.Index(i))
		}
	case v.Kind() == reflect.Slice && v.IsNil():
		list = append(list, Setting{key, []string{}, source(key)})
	default:
		list = append(list, Setting{key, v.Interface(), source(key)})
	}
	return list
}
