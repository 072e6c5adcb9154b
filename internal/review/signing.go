package review

import "fmt"

// checkKey says, before anything is spent, that the answers would earn nothing under the signed policy. The run goes
// ahead for its findings, unless it was started only to meet the gate.
func (r *run) checkKey() (err error) {
	if r.uncounted, err = r.CannotCount(); r.uncounted == "" || err != nil {
		return err
	}
	if r.req.IfNeeded {
		return fmt.Errorf("%w: %s", errTooFew, r.uncounted)
	}
	r.notice("this review will earn no coverage: " + r.uncounted)
	r.partial = true
	return nil
}

// proveKey shows that an answer could be signed.
func (r *run) proveKey() error {
	signer, err := r.Notes.Signer()
	if signer == nil {
		return err
	}
	return signer.Prove()
}
