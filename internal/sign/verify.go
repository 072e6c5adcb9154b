// Package sign owns SSH signatures: making them as git would, checking them, and the list of who may make them.
//
// Checking starts no process, since the commit hook waits for it.
package sign

import (
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"errors"
	"fmt"

	"golang.org/x/crypto/ssh"
)

// Namespace keeps a signature on records from being taken for one on a commit, and the other way round.
const Namespace = "git-review"

// envelope is a signature as OpenSSH's PROTOCOL.sshsig lays it out.
type envelope struct {
	Magic     [6]byte
	Version   uint32
	Key       []byte
	Namespace string
	Reserved  string
	Hash      string
	Signature []byte
}

// Verify checks a signature, in base64, and returns the fingerprint of the key that made it.
func Verify(message, signature string) (fingerprint string, err error) {
	raw, err := base64.StdEncoding.DecodeString(signature)
	var e envelope
	var sig ssh.Signature
	if err != nil || ssh.Unmarshal(raw, &e) != nil || ssh.Unmarshal(e.Signature, &sig) != nil || string(e.Magic[:]) != "SSHSIG" || e.Version != 1 {
		return "", errors.New("it is not an SSH signature")
	}
	key, err := ssh.ParsePublicKey(e.Key)
	if err != nil {
		return "", err
	}
	var digest []byte
	switch {
	case e.Namespace != Namespace:
		return "", fmt.Errorf("it is for the namespace %q", e.Namespace)
	case sig.Format == ssh.KeyAlgoRSA || sig.Format == "ssh-dss":
		return "", errors.New("it rests on SHA-1")
	case e.Hash == "sha512":
		digest = new(sha512.Sum512([]byte(message)))[:]
	case e.Hash == "sha256":
		digest = new(sha256.Sum256([]byte(message)))[:]
	default:
		return "", fmt.Errorf("it uses the hash %q", e.Hash)
	}
	signed := ssh.Marshal(struct {
		Magic                     [6]byte
		Namespace, Reserved, Hash string
		Digest                    []byte
	}{e.Magic, Namespace, "", e.Hash, digest})
	if err := key.Verify(signed, &sig); err != nil {
		return "", err
	}
	return fingerprintOf(key), nil
}

// fingerprintOf names a key as ssh-keygen -l does. A certificate goes by the key that it certifies.
func fingerprintOf(key ssh.PublicKey) string {
	if cert, ok := key.(*ssh.Certificate); ok {
		key = cert.Key
	}
	return ssh.FingerprintSHA256(key)
}
