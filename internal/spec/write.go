package spec

import (
	"cmp"
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"gitreview/gate"
	"gitreview/internal/fault"
	"gitreview/internal/spec/document"
)

// Selection is a range of one version's text, in UTF-16 units. Its zero value stands for the whole spec.
type Selection struct {
	Version string `json:"version"`
	Start   int    `json:"start"`
	End     int    `json:"end"`
}

// Begin opens a draft on a selection, and returns its id. A page chooses the id, so that it need not wait; "" makes one.
func (s *Spec) Begin(id string, on Selection) (string, error) {
	c := &Comment{ID: cmp.Or(id, newID()), Kind: Remark, Author: Reviewer, Created: now(), Writing: &Writing{Kind: Remark}}
	if on != (Selection{}) {
		d := s.version(on.Version)
		if d == nil {
			return "", fault.Refused.Errorf("the spec has changed; select the text again")
		}
		span := document.Span{Start: d.Offset(on.Start), End: d.Offset(on.End)}
		if span.End-span.Start > MaxText {
			return "", fault.Usage.Errorf("the selection is over the limit of %d KiB; select less, or comment on the whole spec", MaxText>>10)
		}
		anchor, ok := d.Anchor(span)
		if !ok {
			return "", fault.Usage.Errorf("no text is selected; select some")
		}
		c.Anchor = &anchor
	}
	return c.ID, s.update(func(r *record) error {
		if len(c.ID) != 8 || !gate.IsHex(c.ID) || r.find(c.ID) != nil {
			return fault.Usage.Errorf("a new comment cannot have the id %q; begin it again", c.ID)
		}
		r.Comments = append(r.Comments, c)
		return nil
	})
}

// Keep stores what is in a thread's editor. Here, in Save and in Discard, seen is the stored texts that the editor began from:
// any other that would be replaced came from another page, and becomes a draft of its own.
func (s *Spec) Keep(id string, w Writing, seen ...string) error {
	return s.change(id, func(r *record, c *Comment) error {
		r.rescue(c, &w, seen)
		c.Writing = &w
		return nil
	})
}

// Discard closes a thread's editor. A comment that was never saved goes with it.
func (s *Spec) Discard(id string, seen ...string) error {
	return s.update(func(r *record) error {
		c := r.find(id)
		if c == nil {
			return nil
		}
		r.rescue(c, nil, seen)
		if c.Writing = nil; c.status() == Draft {
			r.delete(id)
		}
		return nil
	})
}

// Save makes the reviewer's text a comment's body, or a reply to it. Either goes in the next batch.
func (s *Spec) Save(id string, w Writing, seen ...string) error {
	body, err := checkText(w.Text)
	if err != nil {
		return err
	}
	return s.change(id, func(r *record, c *Comment) error {
		r.rescue(c, &w, seen)
		c.Writing = nil
		switch {
		case w.Reply && c.status() != Draft:
			c.Replies = append(c.Replies, Reply{newID(), Reviewer, body, now()})
		case c.Body == body && c.Kind == w.Kind:
			return nil
		default:
			c.Body, c.Kind = body, w.Kind
		}
		c.Unsent, c.Resolved = true, false
		return checkKind(c.Kind)
	})
}

// rescue makes a draft, on the same text, of whatever next would replace unseen. Next is nil for a discard.
func (r *record) rescue(c *Comment, next *Writing, seen []string) {
	var replaced []string
	if c.Writing != nil {
		replaced = append(replaced, c.Writing.Text)
	}
	if next != nil && !next.Reply {
		replaced = append(replaced, c.Body)
	}
	for _, text := range slices.Compact(replaced) {
		words := strings.TrimSpace(text)
		if words != "" && !slices.Contains(seen, text) && (next == nil || !strings.Contains(next.Text, words)) {
			r.Comments = append(r.Comments, &Comment{ID: newID(), Kind: c.Kind, Author: Reviewer, Created: now(), Anchor: c.Anchor, Writing: &Writing{Kind: c.Kind, Text: text}})
		}
	}
}

// Answer adds a reply from the spec's side, which no batch hands back, and may resolve the thread.
func (s *Spec) Answer(id, author, text string, resolve bool) (t Thread, err error) {
	body, err := checkText(text)
	if err != nil {
		return t, err
	}
	if author = strings.TrimSpace(author); author == "" || author == Reviewer || len(author) > mostName {
		return t, fault.Usage.Errorf("a reply cannot be signed %q; give a short name other than %s", author, Reviewer)
	}
	var answered Comment
	err = s.change(id, func(_ *record, c *Comment) error {
		c.Replies = append(c.Replies, Reply{newID(), author, body, now()})
		c.Resolved = c.Resolved || resolve && !c.Unsent // what the reviewer has yet to send has not been answered
		answered = *c
		return nil
	})
	d, _ := s.Document()
	t, _ = answered.thread(d)
	return t, err
}

// Resolve closes a thread, or opens it again.
func (s *Spec) Resolve(id string, resolved bool) error {
	return s.change(id, func(_ *record, c *Comment) error { c.Resolved = resolved; return nil })
}

// Delete removes a thread, also from any batch that nobody has taken.
func (s *Spec) Delete(id string) error {
	return s.update(func(r *record) error { r.delete(id); return nil })
}

func (s *Spec) change(id string, change func(*record, *Comment) error) error {
	return s.update(func(r *record) error {
		c := r.find(id)
		if c == nil {
			return fault.Refused.Errorf("comment %s has been deleted; copy your text into a new one", id)
		}
		return change(r, c)
	})
}

func (r *record) find(id string) *Comment {
	if i := slices.IndexFunc(r.Comments, func(c *Comment) bool { return c.ID == id }); i >= 0 {
		return r.Comments[i]
	}
	return nil
}

func (r *record) delete(id string) {
	r.Comments = slices.DeleteFunc(r.Comments, func(c *Comment) bool { return c.ID == id })
	for i := range r.Outbox {
		r.Outbox[i].Comments = slices.DeleteFunc(r.Outbox[i].Comments, func(c Comment) bool { return c.ID == id })
	}
	r.Outbox = slices.DeleteFunc(r.Outbox, func(p parcel) bool { return len(p.Comments) == 0 })
}

const mostName = 80

func checkText(text string) (string, error) {
	switch text = strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")); {
	case text == "":
		return "", fault.Usage.Errorf("the text is empty; write something")
	case len(text) > MaxText:
		return "", fault.Usage.Errorf("the text is over the limit of %d KiB; shorten it", MaxText>>10)
	}
	return text, nil
}

func checkKind(kind string) error {
	if kind != Question && kind != Remark {
		return fault.Unknown("kind", kind, []string{Question, Remark})
	}
	return nil
}

func newID() string { return gate.Digest(8, rand.Text()) }

func now() time.Time { return time.Now().UTC().Truncate(time.Second) }
