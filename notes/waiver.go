package notes

import (
	"slices"

	"gitreview/gate"
)

func waiverKey(path gate.Path, state gate.State) Key {
	return newKey("waiver", string(path), string(state))
}

// Waivers returns those that lead to a file's content.
func (s *Store) Waivers(path gate.Path, state gate.State) ([]gate.Waiver, error) {
	return all[gate.Waiver](s, waiverKey(path, state), "waiver", nil)
}

// Waivers returns those that lead to a file's content, and count.
func (v *View) Waivers(path gate.Path, state gate.State) ([]gate.Waiver, error) {
	note, by, err := v.weigh(waiverKey(path, state))
	if err != nil {
		return nil, err
	}
	return decode[gate.Waiver](slices.DeleteFunc(note, func(r Record) bool { return by != nil && r.Err == nil && by(r) == "" }), "waiver", nil)
}

// Waiver files a waiver.
func (b *Batch) Waiver(w gate.Waiver) { b.add("waiver", w, waiverKey(w.Path, w.New)) }
