package notes

import (
	"cmp"
	"slices"
	"strings"

	"gitreview/gate"
	"gitreview/internal/sign"
)

// Signer is the user's key.
type Signer interface {
	Fingerprint() (string, error)
	// Prove shows that the key can sign.
	Prove() error
	Sign(message string) (string, error)
}

// seal is the one signature of a write. Each entry binds a record to the key that it is filed under.
type seal struct {
	Entries   []string `json:"entries"`
	Signature string   `json:"signature"`
}

// sealed stands in each note that a signed write added to, and leads to its seal.
type sealed struct {
	Seal string `json:"seal"`
}

func sealKey(id string) Key { return newKey("seal", id) }

// roundKey holds an iteration where its seal can be found without the manifest, which may name paths that are private.
func roundKey(task, diff string) Key { return newKey("round", task, diff) }

func entry(k Key, r Record) string { return gate.Digest(idDigits, string(k), r.Line) }

func (s seal) message() string { return "git-review seal 1\n" + strings.Join(s.Entries, "\n") + "\n" }

// SignWith makes writes signed. Load is called when a signer is first wanted, and returns nil if there is none.
func (s *Store) SignWith(load func() (Signer, error)) { s.signer = load }

// Signer returns who signs the store's writes, or nil.
func (s *Store) Signer() (Signer, error) {
	if s.signer == nil {
		return nil, nil
	}
	return s.signer()
}

func (b *Batch) signing() bool {
	signer, err := b.Signer()
	b.err = cmp.Or(b.err, err)
	return signer != nil
}

// vouch adds a record to those that the write signs. What the hooks write earns nothing, and so never waits for a key.
func (b *Batch) vouch(k Key, r Record, value any) {
	raise, _ := value.(gate.Raise)
	if r.Kind == "bypass" || r.Kind == "flag" || raise.Model == gate.BuiltIn || !b.signing() {
		return
	}
	own, err := b.own(k, r)
	if b.err = cmp.Or(b.err, err); !own {
		if b.vouched == nil {
			b.vouched = map[Key][]string{}
		}
		b.vouched[k] = append(b.vouched[k], entry(k, r))
	}
}

// sign adds the seal.
func (b *Batch) sign() error {
	if len(b.vouched) == 0 {
		return nil
	}
	var s seal
	for _, entries := range b.vouched {
		s.Entries = append(s.Entries, entries...)
	}
	slices.Sort(s.Entries)
	s.Entries = slices.Compact(s.Entries)
	signer, err := b.Signer()
	if err == nil {
		s.Signature, err = signer.Sign(s.message())
	}
	if err != nil {
		return err
	}
	r, sealErr := newRecord("seal", s)
	pointer, pointerErr := newRecord("sealed", sealed{r.ID})
	b.put(r, sealKey(r.ID))
	for k := range b.vouched {
		b.put(pointer, k)
	}
	return cmp.Or(sealErr, pointerErr, b.err)
}

// verified is a seal whose signature is good; the zero value is any other.
type verified struct {
	signer  string
	entries []string // sorted
}

func (v verified) covers(entry string) bool {
	_, ok := slices.BinarySearch(v.entries, entry)
	return ok
}

func (s *Store) verify(id string) (verified, error) {
	if v, ok := s.seals[id]; ok {
		return v, nil
	}
	records, err := s.read(sealKey(id))
	seals, _ := decode[seal](slices.DeleteFunc(records, func(r Record) bool { return r.ID != id }), "seal", nil)
	if len(seals) == 0 {
		return verified{}, err // a sync may yet bring it
	}
	var v verified
	if signer, bad := sign.Verify(seals[0].message(), seals[0].Signature); bad == nil {
		v = verified{signer, slices.Sorted(slices.Values(seals[0].Entries))}
	}
	s.seals[id] = v
	return v, err
}

// signedBy returns a function that gives the accepted key that signed a record of a note, or "".
func (s *Store) signedBy(k Key, note []Record, accept func(fingerprint string) bool) (func(Record) string, error) {
	pointers, _ := decode[sealed](note, "sealed", nil)
	var good []verified
	for _, p := range pointers {
		v, err := s.verify(p.Seal)
		if err != nil {
			return nil, err
		}
		if v.signer != "" && accept(v.signer) {
			good = append(good, v)
		}
	}
	return func(r Record) string {
		e := entry(k, r)
		if i := slices.IndexFunc(good, func(v verified) bool { return v.covers(e) }); i >= 0 {
			return good[i].signer
		}
		return ""
	}, nil
}

// signed returns the records under a key that an accepted key signed, and the lines that cannot be read.
func (s *Store) signed(k Key, accept func(string) bool) ([]Record, error) {
	note, err := s.read(k)
	if err != nil || len(note) == 0 {
		return nil, err
	}
	by, err := s.signedBy(k, note, accept)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(byID(note), func(r Record) bool { return r.Err == nil && by(r) == "" }), nil
}

// ours returns the records under a key that the user's next signature may rest on: with a key, only their own.
func (s *Store) ours(k Key) ([]Record, error) {
	note, err := s.read(k)
	if err != nil || len(note) == 0 {
		return nil, err
	}
	signer, err := s.Signer()
	if signer == nil {
		return byID(note), err
	}
	own, err := signer.Fingerprint()
	if err != nil {
		return nil, err
	}
	return s.signed(k, func(fingerprint string) bool { return fingerprint == own })
}

func (s *Store) own(k Key, r Record) (bool, error) {
	if note, err := s.read(k); err != nil || !holds(note, r) {
		return false, err
	}
	records, err := s.ours(k)
	return holds(records, r), err
}

// signedRound says whether an iteration needs no filing again for want of the user's signature.
func (b *Batch) signedRound(it Iteration) bool {
	if !b.signing() {
		return true
	}
	records, err := b.ours(roundKey(it.Task, it.Diff))
	b.err = cmp.Or(b.err, err)
	return slices.ContainsFunc(records, func(r Record) bool { return r.Kind == "iteration" })
}
