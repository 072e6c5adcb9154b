package sign

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"strings"

	"golang.org/x/crypto/ssh"

	"gitreview/internal/fault"
	"gitreview/internal/git"
	"gitreview/internal/proc"
)

// Signer signs with the key and the program that git would use. It is not safe for concurrent use.
type Signer struct {
	dir, program string
	key          string // as user.signingkey has it
	fingerprint  string
	proven       bool
}

// Load returns the signer that git's settings describe, or nil if they name no SSH key.
func Load(repo *git.Repo) (*Signer, error) {
	settings, err := repo.User()
	if settings["gpg.format"] != "ssh" {
		return nil, err
	}
	layout, err := repo.Layout()
	if err != nil {
		return nil, err
	}
	s := &Signer{dir: cmp.Or(layout.Top, layout.GitDir), program: expand(cmp.Or(settings["gpg.ssh.program"], "ssh-keygen")), key: settings["user.signingkey"]}
	if command := settings["gpg.ssh.defaultkeycommand"]; s.key == "" && command != "" {
		out, err := s.run(proc.Shell(command)...)
		if s.key, _, _ = strings.Cut(out, "\n"); err != nil || s.literal() == "" {
			return nil, fault.Usage.Errorf("gpg.ssh.defaultKeyCommand gave no key to sign records with; mend it, or set user.signingkey")
		}
	}
	if s.key == "" {
		return nil, nil
	}
	return s, nil
}

// expand reads ~/ and ~name/ as git does.
func expand(path string) string {
	first, rest, _ := strings.Cut(path, "/")
	if name, ok := strings.CutPrefix(first, "~"); ok && name == "" {
		home, _ := os.UserHomeDir()
		return filepath.Join(cmp.Or(os.Getenv("HOME"), home), rest)
	} else if ok {
		if account, err := user.Lookup(name); err == nil {
			return filepath.Join(account.HomeDir, rest)
		}
	}
	return path
}

// literal returns the public key, if the setting holds that and not a file's name.
func (s *Signer) literal() string {
	if key, ok := strings.CutPrefix(s.key, "key::"); ok || strings.HasPrefix(key, "ssh-") {
		return key
	}
	return ""
}

func (s *Signer) file() string {
	if path := expand(s.key); filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(s.dir, s.key)
}

// Fingerprint names the key. It signs only if the public key is nowhere to be read.
func (s *Signer) Fingerprint() (string, error) {
	if s.fingerprint != "" {
		return s.fingerprint, nil
	}
	named, _ := os.ReadFile(s.file())
	beside, _ := os.ReadFile(s.file() + ".pub")
	for _, text := range [][]byte{[]byte(s.literal()), named, beside} {
		if key, _, _, _, err := ssh.ParseAuthorizedKey(text); err == nil {
			s.fingerprint = fingerprintOf(key)
			return s.fingerprint, nil
		}
	}
	err := s.Prove()
	return s.fingerprint, err
}

// Prove shows that the key can sign, unless it already has.
func (s *Signer) Prove() (err error) {
	if !s.proven {
		_, err = s.Sign("git-review trial 1\n")
	}
	return err
}

// Sign returns a signature that Verify accepts.
func (s *Signer) Sign(message string) (string, error) {
	signature, err := s.sign(message)
	if err == nil {
		s.fingerprint, err = Verify(message, signature)
	}
	if s.proven = err == nil; err != nil {
		return "", fault.Usage.Errorf("cannot sign records with %s: %w; load the key with ssh-add, or correct user.signingkey", filepath.Base(s.program), err)
	}
	return signature, nil
}

// sign hands the program files, as git does: password managers that stand in for ssh-keygen take nothing else.
func (s *Signer) sign(message string) (string, error) {
	dir, err := os.MkdirTemp("", "git-review-sign-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	data, key := filepath.Join(dir, "records"), []string{s.file()}
	if s.literal() != "" {
		key = []string{filepath.Join(dir, "key"), "-U"}
		err = os.WriteFile(key[0], []byte(s.literal()), 0o600)
	}
	if err := cmp.Or(err, os.WriteFile(data, []byte(message), 0o600)); err != nil {
		return "", err
	}
	if _, err := s.run(append(append([]string{s.program, "-Y", "sign", "-n", Namespace, "-f"}, key...), data)...); err != nil {
		return "", err
	}
	armored, _ := os.ReadFile(data + ".sig")
	block, _ := pem.Decode(armored)
	if block == nil {
		return "", errors.New("it wrote no signature")
	}
	return base64.StdEncoding.EncodeToString(block.Bytes), nil
}

func (s *Signer) run(argv ...string) (string, error) {
	var stdout, stderr bytes.Buffer
	err := proc.Run(context.Background(), proc.Command{Argv: argv, Dir: s.dir, Stdout: &stdout, Stderr: &stderr})
	if said := strings.Join(strings.Fields(stderr.String()), " "); err != nil && said != "" {
		err = fmt.Errorf("%s (%w)", said, err)
	}
	return stdout.String(), err
}
