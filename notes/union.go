package notes

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gitreview/gate"
)

// pinned is a repository whose notes are one commit's, and whose next commit goes to another ref.
type pinned struct {
	Repository
	tip, ref string
}

func (p pinned) Lookup(string) (string, error) { return p.tip, nil }

func (p pinned) WriteFiles(_, parent, message string, drop []string, files map[string]string) (string, error) {
	return p.Repository.WriteFiles(p.ref, parent, message, drop, files)
}

// At returns the notes of one commit, such as a remote's. A write builds on it, and starts the given ref.
func At(repo Repository, tip, ref string) *Store { return Open(pinned{repo, tip, ref}) }

// Tip returns the commit that the store shows, or "".
func (s *Store) Tip() (string, error) {
	err := s.load()
	return s.tip, err
}

// Records returns what is filed under a key.
func (s *Store) Records(k Key) ([]Record, error) { return s.read(k) }

const bare = "\x00"

// KeyOf returns the key of the note on an object. If that is lost, or is no key, the result stands for its id.
func KeyOf(id, content string) Key {
	if strings.HasPrefix(content, "git-review ") {
		return Key(content)
	}
	return Key(bare + id)
}

// Kind returns what a key is for, such as "step", and the rest of it. A manifest's kind is "diff".
func (k Key) Kind() (kind, rest string) {
	if strings.HasPrefix(string(k), string(Manifest(nil))) {
		return "diff", ""
	}
	if text, ok := strings.CutPrefix(string(k), "git-review key 1\n"); ok {
		kind, rest, _ = strings.Cut(text, "\x00")
	}
	return kind, rest
}

// inList returns the list that a key is a page of, and which page.
func (k Key) inList() (list Key, page int, ok bool) {
	kind, _ := k.Kind()
	if !slices.Contains([]string{"from", "fp", "blob", "line", "place", "task", "attempts", "tasks", "bypasses", "panels", "qa"}, kind) {
		return "", 0, false
	}
	if at := strings.LastIndex(string(k), "\x00page "); at >= 0 {
		if page, err := strconv.Atoi(string(k[at+len("\x00page "):])); err == nil && k[:at].page(page) == k {
			return k[:at], page, true
		}
	}
	return k, 0, true
}

// Note is records under one key.
type Note struct {
	Key     Key
	Records []Record
}

// Union adds another store's records, byte for byte. Two stores page a list differently, so its records join the
// end, where readers look. With news, they are known to have been added there since the last union, and the old
// pages are not searched for them.
func (b *Batch) Union(notes []Note, news bool) {
	slices.SortStableFunc(notes, func(x, y Note) int {
		_, a, _ := x.Key.inList()
		_, b, _ := y.Key.inList()
		return a - b
	})
	listed := map[Key]map[string]bool{}
	for _, n := range notes {
		list, _, ok := n.Key.inList()
		if ok && !news && listed[list] == nil {
			records, _, err := b.latest(list, Every)
			b.err, listed[list] = cmp.Or(b.err, err), map[string]bool{}
			for _, r := range records {
				listed[list][r.Line] = true
			}
		}
		for _, r := range n.Records {
			if !ok {
				b.put(r, n.Key)
			} else if !listed[list][r.Line] {
				b.append(r, list)
			}
		}
	}
}

// Added counts the records that the batch adds, each once.
func (b *Batch) Added() int {
	lines := map[string]bool{}
	for _, records := range b.pending {
		for _, r := range records {
			lines[r.Line] = true
		}
	}
	return len(lines)
}

// Check reads a note from elsewhere, or says why it must not be taken in. Later versions and unknown kinds are fine.
func Check(text string) ([]Record, error) {
	records := parseNote(text)
	for _, r := range records {
		if errors.Is(r.Err, ErrNewer) {
			continue
		}
		if r.Err != nil {
			return nil, errors.New("has a line that is not a record, or was altered")
		}
		if !wellFormed(r) {
			return nil, fmt.Errorf("has a malformed record, %s", r.ID)
		}
	}
	return records, nil
}

func wellFormed(r Record) bool {
	switch r.Kind {
	case "anchor":
		a, ok := As[gate.Anchor](r, r.Kind)
		return ok && a.Start >= 0 && a.End >= a.Start
	case "finding":
		f, ok := As[gate.Raise](r, r.Kind)
		return ok && f.LineStart >= 0 && f.LineEnd >= 0 && f.Priority >= 0 && f.Priority <= 3
	case "part":
		p, ok := As[Part](r, r.Kind)
		return ok && p.Start >= 0 && p.End >= p.Start
	case "credit":
		return fits[gate.Credit](r)
	case "link":
		return fits[gate.Link](r)
	case "fixed":
		return fits[gate.Fix](r)
	case "validation":
		return fits[gate.Validation](r)
	case "decision":
		return fits[gate.Decision](r)
	case "waiver":
		return fits[gate.Waiver](r)
	case "iteration", "attempt":
		return fits[Iteration](r)
	case "ref":
		return fits[ref](r)
	case "flag":
		return fits[flag](r)
	}
	return fits[struct{}](r)
}

func fits[T any](r Record) bool {
	_, ok := As[T](r, r.Kind)
	return ok
}
