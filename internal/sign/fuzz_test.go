package sign

import (
	"encoding/base64"
	"strings"
	"testing"
	"time"

	"gitreview/internal/fault"
)

func FuzzAllowed(f *testing.F) {
	f.Add(`"a b" namespaces="git*,!x",valid-after="20200101Z" ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAB note`)
	f.Fuzz(func(t *testing.T, text string) {
		keys, err := Allowed("fuzz", text, time.Unix(1<<31, 0))
		if len(keys) > strings.Count(text, "\n")+1 || err != nil && (fault.KindOf(err) != fault.Usage || keys != nil) {
			t.Errorf("%v, %v", keys, err)
		}
	})
}

func FuzzVerify(f *testing.F) {
	f.Add([]byte("SSHSIG\x00\x00\x00\x01" + strings.Repeat("\x00", 19) + "\x08" + strings.Repeat("\x00", 8)))
	f.Fuzz(func(t *testing.T, signature []byte) {
		if key, err := Verify("no one signed this", base64.StdEncoding.EncodeToString(signature)); err == nil {
			t.Errorf("it passes for a signature by %s", key)
		}
	})
}
