package subject

import (
	"cmp"
	"path"
	"sync"
	"time"

	"gitreview/gate"
	"gitreview/internal/config"
	"gitreview/internal/fault"
	"gitreview/internal/git"
	"gitreview/internal/sign"
	"gitreview/notes"
)

func signerOf(repo *git.Repo) func() (notes.Signer, error) {
	return sync.OnceValues(func() (notes.Signer, error) {
		signer, err := sign.Load(repo)
		if signer == nil {
			return nil, err
		}
		return signer, nil
	})
}

// signersFrom returns where the allowed signers are listed, if signatures are required: by the policy in force, or
// by the base branch's, so that a branch cannot drop the demand or add its own key.
func (s *Subject) signersFrom() (from Source, required bool, err error) {
	base, err := s.LensFrom()
	if err != nil {
		return from, false, err
	}
	if base.ID != s.PolicyFrom.ID && base.ID != "" {
		// A base whose policy cannot be read fails check; it must not also stop the commit that mends it.
		policy, broken := s.Policy(base)
		if listed, _ := s.Repo.Entry(base.ID, sign.AllowedPath); broken == nil && policy.Gate.RequireSignature || s.Settings.Gate.RequireSignature && listed.ID != "" {
			return base, true, nil
		}
	}
	return s.PolicyFrom, s.Settings.Gate.RequireSignature, nil
}

func (s *Subject) trust() (notes.Trust, error) {
	from, required, err := s.signersFrom()
	if !required || s.Private {
		return nil, err
	}
	return s.allowed(from)
}

func (w *Workspace) allowed(from Source) (notes.Trust, error) {
	text, err := w.Text(from, sign.AllowedPath)
	if err != nil {
		return nil, err
	}
	keys, err := sign.Allowed(from.Name+":"+sign.AllowedPath, text, time.Now())
	if err != nil {
		return nil, err
	}
	return func(fingerprint string) bool { return keys[fingerprint] }, nil
}

// recordsAt returns the records that count under one commit's own policy, for when no base is known yet.
func (w *Workspace) recordsAt(from Source) *notes.View {
	return w.Notes.View(sync.OnceValues(func() (notes.Trust, error) {
		if policy, broken := w.Policy(from); broken != nil || !policy.Gate.RequireSignature || w.Private {
			return nil, nil //nolint:nilerr // whoever needs that policy reports it
		}
		return w.allowed(from)
	}))
}

// CannotCount says, as "cause; remedy", why what the user records here would earn nothing; "" if it would count.
func (s *Subject) CannotCount() (string, error) {
	trust, err := s.Records.Trust()
	if trust == nil {
		return "", err
	}
	signer, err := s.Notes.Signer()
	if signer == nil {
		return "only signed records count here, and git has no SSH key to sign with; set gpg.format to ssh, and user.signingkey", err
	}
	key, err := signer.Fingerprint()
	if err != nil || trust(key) {
		return "", err
	}
	from, _, err := s.signersFrom()
	return "only signed records count here, and " + from.Name + ":" + sign.AllowedPath + " does not allow your key (" + key + ") for the namespace " +
		sign.Namespace + "; have it added there", err
}

// MustCount refuses a decision that would earn nothing.
func (s *Subject) MustCount() error {
	why, err := s.CannotCount()
	if why != "" {
		return cmp.Or(err, fault.Usage.Errorf("%s", why))
	}
	return err
}

// Spans files the shortcuts that the change's credits justify. Those of a user who signs are derived from signed
// credits and name their keys, so that they count under a policy that comes later, and no other does.
func (s *Subject) Spans(b *notes.Batch, branch string) error {
	file := func(judge *gate.Judge, records *notes.View) error {
		for _, f := range s.Question.Change.Files {
			if s.Judge.Skip(f) == "" {
				for _, span := range judge.Spans(s.Question, f) {
					span.Signers = records.Signers()
					b.Credit(span, branch)
				}
			}
		}
		return judge.Err()
	}
	trust, trustErr := s.Records.Trust()
	signer, signerErr := s.Notes.Signer()
	if err := cmp.Or(trustErr, signerErr); err != nil {
		return err
	}
	if trust == nil && signer != nil {
		signed := s.Notes.View(func() (notes.Trust, error) { return func(string) bool { return true }, nil })
		if err := file(s.Judge.Over(signed), signed); err != nil {
			return err
		}
		s.Judge.Refresh()
	}
	return file(s.Judge, s.Records)
}

// settingsDir holds the policy, the lenses and the allowed signers.
func (w *Workspace) settingsDir(id string) (git.Entry, error) {
	if id == "" {
		return git.Entry{}, nil
	}
	return w.Repo.Entry(id, path.Dir(config.PolicyPath))
}
