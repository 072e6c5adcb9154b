package notes

import (
	"crypto/ed25519"
	"crypto/sha512"
	"encoding/base64"
	"errors"
	"os"
	"strings"
	"testing"

	"golang.org/x/crypto/ssh"

	"gitreview/gate"
	"gitreview/internal/gittest"
)

// seedSigner signs in the process, with the Ed25519 key whose seed is all zeros.
type seedSigner struct {
	key    ssh.Signer
	calls  int
	broken error
}

func signedStore(t *testing.T) (*Store, *seedSigner, *View) {
	key, err := ssh.NewSignerFromKey(ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)))
	if err != nil {
		t.Fatal(err)
	}
	s, signer := openStore(t, gittest.New(t).Dir), &seedSigner{key: key}
	s.SignWith(func() (Signer, error) { return signer, nil })
	own, _ := signer.Fingerprint()
	return s, signer, s.View(func() (Trust, error) { return func(key string) bool { return key == own }, nil })
}

func (s *seedSigner) Fingerprint() (string, error) {
	return ssh.FingerprintSHA256(s.key.PublicKey()), nil
}
func (s *seedSigner) Prove() error { return s.broken }

func (s *seedSigner) Sign(message string) (string, error) {
	s.calls++
	type fields struct{ Namespace, Reserved, Hash, Last string }
	digest := sha512.Sum512([]byte(message))
	signature, err := s.key.Sign(nil, append([]byte("SSHSIG"), ssh.Marshal(fields{"git-review", "", "sha512", string(digest[:])})...))
	envelope := "SSHSIG\x00\x00\x00\x01" + string(ssh.Marshal(struct{ Key []byte }{s.key.PublicKey().Marshal()})) +
		string(ssh.Marshal(fields{"git-review", "", "sha512", string(ssh.Marshal(signature))}))
	return base64.StdEncoding.EncodeToString([]byte(envelope)), errors.Join(err, s.broken)
}

func TestOneSignatureForAWrite(t *testing.T) {
	s, signer, view := signedStore(t)
	const files = 500
	for range 2 {
		write(t, s, func(b *Batch) {
			for n := range files {
				b.Credit(credit(n, "tests"), "")
			}
		})
	}
	if credits, err := view.Credits(step(files - 1)); len(credits) != 1 || signer.calls != 1 {
		t.Errorf("%d credits count after %d signatures: %v", len(credits), signer.calls, err)
	}
}

func TestAnswersOutlastAKeyThatFails(t *testing.T) {
	s, signer, view := signedStore(t)
	signer.broken = errors.New("the agent has gone")
	paid := s.Write("test", func(b *Batch) error { b.Credit(credit(0, "tests"), ""); return nil })
	decided := s.Write("test", func(b *Batch) error { b.Decision(gate.Decision{Finding: "a", Action: gate.Dismiss}); return nil })
	kept, _ := s.Credits(step(0))
	counted, _ := view.Credits(step(0))
	d, _ := s.Dossier("a")
	if paid == nil || decided == nil || len(kept) != 1 || len(counted)+len(d.Decisions) != 0 {
		t.Errorf("errors %v and %v; %d credits kept, %d count, %d decisions", paid, decided, len(kept), len(counted), len(d.Decisions))
	}
}

func TestUnsignedReopeningKeepsAConfirmation(t *testing.T) {
	s, _, view := signedStore(t)
	write(t, s, func(b *Batch) {
		b.Raise(gate.Raise{Finding: "a", Claim: gate.Claim{Priority: 1, Confidence: 1}, Unproven: true})
		b.Validation(gate.Validation{Finding: "a", Valid: true, Confidence: 1})
	})
	s.SignWith(nil)
	d, _ := s.Dossier("a")
	write(t, s, func(b *Batch) {
		b.Decision(gate.Decision{Finding: "a", Action: gate.Reopen, Supersedes: []string{d.Validations[0].ID}})
	})
	if d, err := view.Dossier("a"); err != nil || !gate.Summarize(d).Blocking {
		t.Errorf("the finding no longer blocks: %v", err)
	}
}

func TestSealVector(t *testing.T) {
	doc, err := os.ReadFile("../docs/format.md")
	if err != nil {
		t.Fatal(err)
	}
	s, _, _ := signedStore(t)
	w := gate.Waiver{
		Step:   gate.Step{Path: "a.txt", New: "100644:4ed879660e192d17f92ff3aee607b3d367fa922d"},
		Reason: "outage", By: "A <a@example.com>", Time: "2026-01-02T03:04:05.000Z", Task: "T-1", Base: "4b825dc642cb6eb9a060e54bf8d69288fbee4904",
	}
	write(t, s, func(b *Batch) { b.Waiver(w) })
	note, _ := s.Records(waiverKey(w.Path, w.New))
	pointer, _ := As[sealed](note[1], "sealed")
	seals, _ := s.Records(sealKey(pointer.Seal))
	for _, r := range append(note, seals[0]) {
		if !strings.Contains(string(doc), r.Line) {
			t.Errorf("docs/format.md lacks\n%s", r.Line)
		}
	}
}
