// Package auth owns API keys: where they are looked for, and how they are stored. An agent CLI's login stays with that CLI.
//
// No error or source that it returns holds a key.
package auth

import (
	"os"
	"slices"
	"strings"

	"gitreview/backends"
	"gitreview/internal/fault"
)

// Key finds a provider's key: in its environment variables, then under those names in the user's .env
// file, then where Set stored it. Source says which, in words for the user. With no key, all results are zero.
func Key(p backends.Provider) (key, source string, err error) {
	key, source, err = Variable(p.KeyEnv...)
	if key == "" && err == nil {
		key, source, err = stored(p)
	}
	if err != nil {
		return "", "", err
	}
	if !WellFormed(key) {
		return "", "", fault.Usage.Errorf("the key for %s (%s) holds a space or a character that is not ASCII; copy it again", p.Name, source)
	}
	return key, source, nil
}

// TakesKey says whether we hand a provider a key: it is an API, or a command that names a variable for one.
func TakesKey(p backends.Provider) bool {
	return slices.Contains([]string{"openai", "anthropic", "gemini"}, p.Kind) || p.Kind == "exec" && len(p.KeyEnv) > 0
}

// Variable returns the first of these variables that has a value, in the environment or else in the user's .env file.
func Variable(names ...string) (value, source string, err error) {
	if len(names) == 0 {
		return "", "", nil
	}
	for _, name := range names {
		if value := strings.TrimSpace(os.Getenv(name)); value != "" {
			return value, "$" + name, nil
		}
	}
	values, err := readDotenv()
	for _, name := range names {
		if value := values[name]; value != "" {
			return value, name + " in " + dotenvPath(), nil
		}
	}
	return "", "", err
}

// WellFormed reports whether a key can go into an HTTP header as it is.
func WellFormed(key string) bool {
	return !strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > '~' })
}
