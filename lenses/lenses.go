// Package lenses owns what seats are told: the roles' lenses, a repository's additions to them, and the prompts.
package lenses

import (
	"embed"
	"maps"
	"path"
	"slices"
	"strings"

	"gitreview/gate"
	"gitreview/internal/config"
	"gitreview/internal/fault"
)

//go:embed roles prompts
var files embed.FS

// Dir is where a repository keeps its lenses, and MaxSize the most bytes that one may have.
const (
	Dir     = ".review/lenses"
	MaxSize = 32 << 10
)

// The roles that are given more than the diff.
const (
	Rules  = "rules"
	Intent = "intent"
)

// BuiltIn returns the ten roles, in the order in which presets, --pool and a policy's number take them.
func BuiltIn() []string {
	return []string{"correctness", "security", "tests", Rules, Intent, "consistency", "architect", "contracts", "performance", "quality"}
}

// Set is the built-in lenses with a repository's additions. The zero value has none of the latter.
type Set struct{ added map[string]string }

// RoleOf returns the role that a file in Dir is the lens of, or "" if it is not a lens.
func RoleOf(name string) string {
	role, ok := strings.CutSuffix(strings.ToLower(path.Base(name)), ".md")
	if !ok || role == "readme" || strings.HasPrefix(role, ".") {
		return ""
	}
	return role
}

// With returns the set with a file's text as the repository's lens for a role. The name is for messages.
func (s Set) With(role, name, data string) (Set, error) {
	if role == "" || strings.Trim(role, "abcdefghijklmnopqrstuvwxyz0123456789-_") != "" {
		return s, fault.Usage.Errorf("lens %s: name it ROLE.md, with letters, digits, - and _ in the role", name)
	}
	if len(data) > MaxSize {
		return s, fault.Usage.Errorf("lens %s is over the limit of 32 KiB; shorten it", name)
	}
	text := strings.TrimSpace(strings.ReplaceAll(config.Text(data), "\r\n", "\n"))
	if text == "" && !slices.Contains(BuiltIn(), role) {
		return s, fault.Usage.Errorf("lens %s is empty; say what the role looks for, or remove it", name)
	}
	added := map[string]string{}
	maps.Copy(added, s.added)
	added[role] = strings.ToValidUTF8(text, "\uFFFD")
	return Set{added}, nil
}

// Roles returns the built-in roles, then the repository's own.
func (s Set) Roles() []string {
	roles := BuiltIn()
	for _, role := range slices.Sorted(maps.Keys(s.added)) {
		if !slices.Contains(roles, role) {
			roles = append(roles, role)
		}
	}
	return roles
}

// Check returns a usage error for the first name that is not a role.
func (s Set) Check(roles ...string) error {
	for _, role := range roles {
		if !slices.Contains(s.Roles(), role) {
			return fault.Unknown("role", role, s.Roles())
		}
	}
	return nil
}

// Hash identifies what the repository adds to a role. The built-in text is left out, so an upgrade costs no review.
func (s Set) Hash(role string) string {
	if s.added[role] == "" {
		return ""
	}
	return gate.Digest(16, s.added[role])
}

// Hashes returns every role with its hash.
func (s Set) Hashes() (all []gate.Lens) {
	for _, role := range s.Roles() {
		all = append(all, gate.Lens{Role: role, Hash: s.Hash(role)})
	}
	return all
}

// Text returns a role's whole lens.
func (s Set) Text(role string) string {
	builtIn, _ := files.ReadFile("roles/" + role + ".md")
	text := strings.TrimSpace(string(builtIn))
	if text != "" && s.added[role] != "" {
		text += "\n\nThis repository adds:\n"
	}
	return text + s.added[role]
}
