package auth

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"gitreview/backends"
	"gitreview/internal/config"
	"gitreview/internal/fault"
)

// Storage says where Set puts a key.
type Storage string

// The kinds of storage.
const (
	Auto    Storage = "auto" // the keyring where one answers, else a file
	Keyring Storage = "keyring"
	File    Storage = "file"
)

// entry is one provider's file: its key, or the note that the keyring has it.
// Without that note the keyring is never asked, since asking can raise a dialog.
type entry struct {
	V       int    `json:"v"`
	Key     string `json:"key,omitempty"`
	Keyring bool   `json:"keyring,omitempty"`
	For     string `json:"for"` // the only address that gets it
}

// account is the key's name in the keyring, which settings in other directories share.
func (e entry) account(provider string) string { return provider + " at " + e.For }

// ErrElsewhere is in the error for a key that was stored while its provider had another address.
var ErrElsewhere = errors.New("its stored key is not used")

// address says where a provider's key goes, without the parts of a URL that may be secret.
func address(p backends.Provider) string {
	if p.Kind == "exec" {
		return "the command " + strings.Join(p.Command, " ")
	}
	u, err := url.Parse(strings.TrimSpace(p.BaseURL))
	if err != nil {
		return "an invalid address"
	}
	return u.Scheme + "://" + strings.ToLower(u.Host) + strings.TrimRight(u.Path, "/")
}

// Set stores a key for a provider at its present address, in place of any stored before, and says where.
// An empty storage is Auto.
func Set(p backends.Provider, key string, storage Storage) (where string, err error) {
	provider := p.Name
	key = strings.TrimSpace(strings.TrimPrefix(key, "\ufeff"))
	if key == "" || !WellFormed(key) {
		return "", fault.Usage.Errorf("a key is one word of ASCII characters; give the key alone")
	}
	old, err := readEntry(provider) // a damaged entry is about to be replaced
	if errors.Is(err, config.ErrNewer) {
		return "", err
	}
	e, where := entry{V: 1, Key: key, For: address(p)}, entryPath(provider)
	switch storage {
	case "", Auto, Keyring:
		if err := keyringSet(e.account(provider), key); err == nil {
			e.Key, e.Keyring, where = "", true, keyringSource
		} else if storage == Keyring {
			return "", fmt.Errorf("store the key in %s: %w; unlock it, or store the key in a file", keyringSource, err)
		}
	case File:
	default:
		return "", fault.Unknown("storage", string(storage), []string{string(Auto), string(Keyring), string(File)})
	}
	if err := writeEntry(provider, e); err != nil {
		return "", err
	}
	if old.Keyring && old != e && keyringDelete(old.account(provider)) != nil {
		where += " (the earlier key is still in " + keyringSource + ", unused)"
	}
	return where, nil
}

// Delete removes what Set stored, and reports whether there was anything.
func Delete(provider string) (found bool, err error) {
	e, err := readEntry(provider)
	if err == nil && e == (entry{}) {
		return false, nil
	}
	if errors.Is(err, config.ErrNewer) {
		return false, err
	}
	if e.Keyring {
		if err := keyringDelete(e.account(provider)); err != nil {
			return false, fmt.Errorf("remove the key from %s: %w; unlock it, or delete %s to stop using that key", keyringSource, err, entryPath(provider))
		}
	}
	return true, os.Remove(entryPath(provider))
}

func stored(p backends.Provider) (key, source string, err error) {
	provider := p.Name
	e, err := readEntry(provider)
	switch {
	case e != entry{} && e.For != address(p):
		return "", "", fmt.Errorf("%w: that is for %s, not %s", ErrElsewhere, e.For, address(p))
	case e.Keyring:
		if key, err = keyringGet(e.account(provider)); err != nil {
			return "", "", fmt.Errorf("read the key for %s from %s: %w; unlock it, or run: git review auth set-key %s", provider, keyringSource, err, provider)
		}
		return key, keyringSource, nil
	case e.Key != "":
		return e.Key, entryPath(provider), nil
	}
	return "", "", err
}

func entryPath(provider string) string {
	return filepath.Join(config.Dir(), "keys", url.QueryEscape(provider)+".json")
}

func readEntry(provider string) (e entry, err error) {
	data, err := readIfThere(entryPath(provider))
	if config.Newer(data) {
		return e, fault.Usage.Errorf("cannot read %s: %w; upgrade this one, or delete that file", entryPath(provider), config.ErrNewer)
	}
	if data != nil && json.Unmarshal(data, &e) != nil {
		return entry{}, fault.Usage.Errorf("%s is damaged; run: git review auth set-key %s", entryPath(provider), provider)
	}
	return e, err
}

func writeEntry(provider string, e entry) error {
	path := entryPath(provider)
	data, err := json.Marshal(e)
	if err == nil {
		// Many people keep their configuration directory in a repository.
		err = config.WritePrivate(filepath.Join(filepath.Dir(path), ".gitignore"), []byte("*\n"))
	}
	if err == nil {
		err = config.WritePrivate(path, append(data, '\n'))
	}
	if err != nil {
		return fmt.Errorf("store the key: %w; make %s writable", err, config.Dir())
	}
	return nil
}
