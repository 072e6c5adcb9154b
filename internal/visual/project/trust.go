package project

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"gitreview/internal/config"
)

// pin is the file whose presence says that the user trusts exactly this content. It is among their settings, where
// no repository can put it.
func (c *Check) pin() string { return filepath.Join(config.Dir(), "visual-trust", c.ID()) }

// Trusted says whether the check may be used: it runs no command, or the user has allowed this very one.
func (c *Check) Trusted() bool {
	if c.Command == nil {
		return true
	}
	_, err := os.Stat(c.pin())
	return err == nil
}

// Trust allows the check's command, as it is now.
func (c *Check) Trust() error { return config.WritePrivate(c.pin(), []byte(c.Name+"\n")) }

// Revoke undoes Trust.
func (c *Check) Revoke() error {
	if err := os.Remove(c.pin()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
