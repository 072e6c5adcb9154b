package auth

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/zalando/go-keyring"

	"gitreview/backends"
	"gitreview/internal/config"
	"gitreview/internal/fault"
)

// TestMain doubles as an agent CLI that prints its arguments and what its directory holds.
func TestMain(m *testing.M) {
	if os.Getenv("PLAY_CLI") != "" {
		files, _ := os.ReadDir(".")
		fmt.Print(os.Args[1:], len(files))
		return
	}
	m.Run()
}

// isolate gives a test a configuration directory and a keyring of its own.
func isolate(t *testing.T) {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	t.Setenv("XDG_RUNTIME_DIR", t.TempDir())
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "unix:path="+filepath.Join(t.TempDir(), "bus"))
	t.Setenv("FIRST_KEY", "")
	t.Setenv("SECOND_KEY", "")
	keyring.MockInit()
}

func write(t *testing.T, path, text string) {
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
}

func api(name string, keyEnv ...string) backends.Provider {
	return backends.Provider{Name: name, Kind: "openai", BaseURL: "http://127.0.0.1:1/v1", KeyEnv: keyEnv}
}

func wantKey(t *testing.T, want, wantSource string) {
	t.Helper()
	if key, source, err := Key(api("mine", "FIRST_KEY", "SECOND_KEY")); key != want || source != wantSource || err != nil {
		t.Errorf("got %q from %q, %v; want %q from %q", key, source, err, want, wantSource)
	}
}

func mustSet(t *testing.T, provider, key string, storage Storage) string {
	t.Helper()
	where, err := Set(api(provider), key, storage)
	if err != nil {
		t.Fatal(err)
	}
	return where
}

func TestOrderOfSources(t *testing.T) {
	isolate(t)
	t.Chdir(t.TempDir())
	write(t, ".env", "FIRST_KEY=the-repositorys")
	mustSet(t, "other", "anothers", File)
	wantKey(t, "", "")
	wantKey(t, "stored", mustSet(t, "mine", "stored\r\n", File))
	write(t, dotenvPath(), "SECOND_KEY=dotenv")
	wantKey(t, "dotenv", "SECOND_KEY in "+dotenvPath())
	t.Setenv("SECOND_KEY", "second\n")
	wantKey(t, "second", "$SECOND_KEY")
	t.Setenv("FIRST_KEY", "first")
	wantKey(t, "first", "$FIRST_KEY")
}

func TestDotenvAsPeopleSaveIt(t *testing.T) {
	isolate(t)
	for _, text := range []string{
		"\ufeffFIRST_KEY=k#$1=\r\n",
		"\n# FIRST_KEY=old\nnonsense\n  export FIRST_KEY = 'k#$1=' # mine\n",
		"FIRST_KEY=old\nFIRST_KEY=\"k#$1=\"",
		"FIRST_KEY=k#$1=\t# mine",
		"\xff\xfe" + strings.Join(strings.Split("FIRST_KEY=k#$1=\r\n", ""), "\x00") + "\x00",
	} {
		write(t, dotenvPath(), text)
		wantKey(t, "k#$1=", "FIRST_KEY in "+dotenvPath())
	}
}

func TestErrorsHoldNoKey(t *testing.T) {
	isolate(t)
	t.Setenv("FIRST_KEY", "secret with space")
	_, _, malformed := Key(api("mine", "FIRST_KEY"))
	write(t, entryPath("mine"), `{"key": secret`)
	_, _, damaged := Key(api("mine"))
	write(t, filepath.Join(dotenvPath(), "in a directory"), "")
	_, _, unreadable := Key(api("other", "SECOND_KEY"))
	_, twoLines := Set(api("mine"), "secret\nsecret", File)
	_, empty := Set(api("mine"), " ", File)
	_, storage := Set(api("mine"), "secret", "keyrnig")
	for i, err := range []error{malformed, damaged, unreadable, twoLines, empty, storage} {
		if err == nil || fault.KindOf(err) != fault.Usage || strings.Contains(err.Error(), "secret") {
			t.Errorf("case %d: %v", i, err)
		}
	}
	if found, err := Delete("mine"); !found || err != nil {
		t.Errorf("deleting a damaged entry: %v, %v", found, err)
	}
}

func TestFileIsPrivate(t *testing.T) {
	isolate(t)
	path := mustSet(t, "../mine", "secret", File)
	info, err := os.Stat(path)
	if err != nil || filepath.Dir(path) != filepath.Join(config.Dir(), "keys") || runtime.GOOS != "windows" && info.Mode() != 0o600 {
		t.Errorf("%s: %v, %v", path, info, err)
	}
}

func TestKeyMovesBetweenStores(t *testing.T) {
	isolate(t)
	mustSet(t, "mine", "secret-1", File)
	wantKey(t, "secret-2", mustSet(t, "mine", "secret-2", Auto))
	if data, _ := os.ReadFile(entryPath("mine")); bytes.Contains(data, []byte("secret")) {
		t.Errorf("the file holds %s", data)
	}
	wantKey(t, "secret-3", mustSet(t, "mine", "secret-3", File))
	if _, err := keyring.Get(keyringService, entry{For: address(api("mine"))}.account("mine")); !errors.Is(err, keyring.ErrNotFound) {
		t.Errorf("the old key is still in the keyring: %v", err)
	}
}

func TestBrokenKeyring(t *testing.T) {
	isolate(t)
	mustSet(t, "kept", "secret", Keyring)
	keyring.MockInitWithError(errors.New("locked"))
	wantKey(t, "", "") // not stored there, so it is not asked
	_, _, lookUp := Key(api("kept"))
	_, insisted := Set(api("mine"), "secret", Keyring)
	_, deleted := Delete("kept")
	if lookUp == nil || insisted == nil || deleted == nil {
		t.Errorf("got %v; %v; %v", lookUp, insisted, deleted)
	}
	mustSet(t, "mine", "secret", Auto)
	wantKey(t, "secret", entryPath("mine"))
}

func TestKeyringThatNeverAnswers(t *testing.T) {
	isolate(t)
	defer func(d time.Duration) { keyringPatience = d }(keyringPatience)
	keyringPatience = time.Millisecond
	if _, err := askKeyring(func() (string, error) { <-t.Context().Done(); return "", nil }); err == nil {
		t.Error("silence passed for an answer")
	}
}

func TestLogoutSaysWhatIsLeft(t *testing.T) {
	isolate(t)
	p := api("mine", "FIRST_KEY")
	_, err := SetKey(t.Context(), p, Auto, Streams{In: strings.NewReader("secret\r\nmore")})
	wantKey(t, "secret", keyringSource)
	t.Setenv("FIRST_KEY", "other")
	first, firstErr := Logout(t.Context(), p, Streams{})
	t.Setenv("FIRST_KEY", "")
	second, secondErr := Logout(t.Context(), p, Streams{})
	if err := errors.Join(err, firstErr, secondErr); err != nil ||
		first != "Removed the stored key for mine. It still has one from $FIRST_KEY." || second != "No key was stored for mine." {
		t.Errorf("got %q, %q, %v", first, second, err)
	}
}

func TestLoginIsLeftToTheCLI(t *testing.T) {
	self, _ := os.Executable()
	t.Setenv("PLAY_CLI", "1")
	t.Setenv("PATH", t.TempDir())
	for kind, want := range map[string]string{
		"claude": "[auth login] 0", "codex": "[login] 0", "pi": "type /login", "openai": "auth set-key mine", "exec": "no login", "opencode": "not installed",
	} {
		p := backends.Provider{Name: "mine", Kind: kind, Command: []string{self}}
		if kind == "opencode" {
			p.Command = nil
		}
		var out strings.Builder
		_, err := Login(t.Context(), p, Streams{Out: &out})
		if out.String() != want && (err == nil || fault.KindOf(err) != fault.Usage || !strings.Contains(err.Error(), want)) {
			t.Errorf("%s: got %q, %v; want %q", kind, &out, err, want)
		}
	}
}
