//go:build external && unix

package sign

import (
	"encoding/base64"
	"encoding/pem"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gitreview/internal/git"
	"gitreview/internal/gittest"
)

func shell(t *testing.T, line string) string {
	t.Helper()
	cmd := exec.Command("sh", "-ec", line)
	cmd.Dir = os.Getenv("HOME")
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	return strings.TrimSpace(string(out))
}

// startAgent runs an ssh-agent of the test's own.
func startAgent(t *testing.T) {
	socket := filepath.Join(t.TempDir(), "s")
	agent := exec.CommandContext(t.Context(), "ssh-agent", "-D", "-a", socket)
	if err := agent.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = agent.Wait() })
	t.Setenv("SSH_AUTH_SOCK", socket)
	for range 500 {
		if _, err := os.Stat(socket); err == nil {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
}

func TestEveryFormOfKey(t *testing.T) {
	r := gittest.New(t)
	startAgent(t)
	shell(t, `for type in ed25519 ecdsa rsa; do ssh-keygen -q -t $type -N '' -f $type; done
		ssh-keygen -q -t ed25519 -N '' -f held; ssh-add -q held; rm held; cp ed25519 alone; cp ed25519 `+r.Dir+`/near
		ssh-keygen -q -s rsa -I ann -n ann ed25519.pub
		printf '#!/bin/sh\necho >>"$HOME/used"\nexec ssh-keygen "$@"\n' >wrapper; chmod +x wrapper`)
	held := shell(t, "cat held.pub")
	r.Git("config", "gpg.format", "ssh")
	r.Git("config", "gpg.ssh.program", "~/wrapper")
	r.Git("config", "gpg.ssh.defaultKeyCommand", "ssh-add -L")
	forms := map[string]string{
		"~/ed25519": "ed25519", "~/ecdsa.pub": "ecdsa", os.Getenv("HOME") + "/rsa": "rsa", "~/alone": "ed25519", "near": "ed25519",
		"~/ed25519-cert.pub": "ed25519", "~/held.pub": "held", held: "held", "key::" + held: "held", "": "held",
	}
	for setting, name := range forms {
		r.Git("config", "user.signingkey", setting)
		s, err := Load(git.At(r.Dir))
		if err != nil {
			t.Fatal(err)
		}
		want := strings.Fields(shell(t, "ssh-keygen -lf "+name+".pub"))[1]
		if got, err := s.Fingerprint(); got != want {
			t.Errorf("%s: the key is %s (%v), want %s", setting, got, err, want)
		}
		signature, err := s.Sign("records")
		if got, _ := Verify("records", signature); got != want {
			t.Errorf("%s: signed by %s (%v), want %s", setting, got, err, want)
		}
		if _, err := Verify("other records", signature); err == nil {
			t.Errorf("%s: the signature fits another message", setting)
		}
	}
	shell(t, "test -s used")
}

func TestCommitSignatureDoesNotCount(t *testing.T) {
	gittest.Isolate(t)
	block, _ := pem.Decode([]byte(shell(t, `ssh-keygen -q -t ed25519 -N '' -f key; printf records | ssh-keygen -Y sign -n git -f key`)))
	if _, err := Verify("records", base64.StdEncoding.EncodeToString(block.Bytes)); err == nil || !strings.Contains(err.Error(), "namespace") {
		t.Errorf("got %v, want a refusal of the namespace", err)
	}
}
