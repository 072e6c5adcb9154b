package auth

import (
	"net"
	"os"
	"path/filepath"
	"testing"
)

func TestNoBusIsLaunched(t *testing.T) {
	isolate(t)
	for _, address := range []string{"", "autolaunch:"} {
		t.Setenv("DBUS_SESSION_BUS_ADDRESS", address)
		if _, err := askKeyring(func() (string, error) { return "", nil }); err == nil {
			t.Errorf("with the address %q, the keyring's library was called", address)
		}
	}
	socket := filepath.Join(os.Getenv("XDG_RUNTIME_DIR"), "bus")
	bus, err := net.Listen("unix", socket)
	if err != nil {
		t.Fatal(err)
	}
	defer bus.Close()
	if err := findBus(); err != nil || os.Getenv("DBUS_SESSION_BUS_ADDRESS") != "unix:path="+socket {
		t.Errorf("the user's running bus was not found: %v", err)
	}
}
