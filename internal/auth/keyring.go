package auth

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/zalando/go-keyring"
)

const (
	keyringService = "git-review"
	keyringSource  = "the OS keyring"
)

// keyringPatience leaves time to answer an unlock dialog, and ends the wait where nobody sees one.
var keyringPatience = 15 * time.Second

func keyringGet(account string) (string, error) {
	return askKeyring(func() (string, error) { return keyring.Get(keyringService, account) })
}

func keyringSet(account, key string) error {
	_, err := askKeyring(func() (string, error) { return "", keyring.Set(keyringService, account, key) })
	return err
}

func keyringDelete(account string) error {
	_, err := askKeyring(func() (string, error) { return "", keyring.Delete(keyringService, account) })
	if errors.Is(err, keyring.ErrNotFound) {
		return nil
	}
	return err
}

// askKeyring bounds a call to the keyring, whose library cannot be cancelled.
func askKeyring(call func() (string, error)) (string, error) {
	if err := findBus(); err != nil {
		return "", err
	}
	type result struct {
		key string
		err error
	}
	done := make(chan result, 1)
	go func() {
		key, err := call()
		done <- result{key, err}
	}()
	select {
	case r := <-done:
		return r.key, r.err
	case <-time.After(keyringPatience):
		return "", fmt.Errorf("no answer in %s", keyringPatience)
	}
}

// findBus makes sure that the address of a session bus is set where the keyring needs one.
// Left without an address, the D-Bus library would launch a bus, which outlives us.
func findBus() error {
	const variable = "DBUS_SESSION_BUS_ADDRESS"
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		return nil
	}
	if address := os.Getenv(variable); address != "" && !strings.HasPrefix(address, "autolaunch:") {
		return nil
	}
	socket := filepath.Join(os.Getenv("XDG_RUNTIME_DIR"), "bus")
	if info, err := os.Stat(socket); err != nil || !filepath.IsAbs(socket) || info.Mode().Type() != fs.ModeSocket {
		return errors.New("there is no session bus")
	}
	return os.Setenv(variable, "unix:path="+socket)
}
