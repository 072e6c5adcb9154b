package spec

import (
	"time"

	"gitreview/internal/spec/document"
)

// The kinds of comment.
const (
	Question = "question"
	Remark   = "remark"
)

// Where a comment stands.
const (
	Draft     = "draft"     // still being written
	Pending   = "pending"   // it, or an edit or reply to it, goes in the next batch
	Submitted = "submitted" // it waits for an answer
	Answered  = "answered"
	Resolved  = "resolved"
)

// Reviewer is the name on whatever is written in the browser.
const Reviewer = "reviewer"

// Comment is a thread, as it is stored.
type Comment struct {
	ID       string           `json:"id"`
	Kind     string           `json:"kind"`
	Body     string           `json:"body"` // empty until its first draft is saved
	Author   string           `json:"author"`
	Created  time.Time        `json:"created"`
	Anchor   *document.Anchor `json:"anchor,omitempty"` // nil for a comment on the whole spec
	Replies  []Reply          `json:"replies,omitempty"`
	Unsent   bool             `json:"unsent,omitempty"`
	Resolved bool             `json:"resolved,omitempty"`
	Batch    int              `json:"batch,omitempty"` // the last that it went in
	Writing  *Writing         `json:"writing,omitempty"`
}

// Reply is a message in a thread.
type Reply struct {
	ID      string    `json:"id"`
	Author  string    `json:"author"`
	Body    string    `json:"body"`
	Created time.Time `json:"created"`
}

// Writing is the text in a thread's open editor.
type Writing struct {
	Reply bool   `json:"reply"` // otherwise it is to become the comment's body
	Kind  string `json:"kind"`
	Text  string `json:"text"`
}

func (c *Comment) status() string {
	switch {
	case c.Body == "":
		return Draft
	case c.Resolved:
		return Resolved
	case c.Unsent:
		return Pending
	case len(c.Replies) > 0 && c.Replies[len(c.Replies)-1].Author != Reviewer:
		return Answered
	}
	return Submitted
}

// Thread is a comment as it stands against the spec's present text.
type Thread struct {
	ID        string    `json:"id"`
	Kind      string    `json:"kind"`
	Status    string    `json:"status"`
	Body      string    `json:"body"`
	Quote     string    `json:"quote,omitempty"`
	Current   string    `json:"current,omitempty"` // what the quote has been edited into
	Section   string    `json:"section,omitempty"`
	LineStart int       `json:"line_start,omitempty"`
	LineEnd   int       `json:"line_end,omitempty"`
	Outdated  bool      `json:"outdated"`
	Author    string    `json:"author"`
	Created   time.Time `json:"created"`
	Batch     int       `json:"batch,omitempty"`
	Replies   []Reply   `json:"replies"`
}

func (c *Comment) thread(d *document.Document) (t Thread, place document.Place) {
	t = Thread{ID: c.ID, Kind: c.Kind, Status: c.status(), Body: c.Body, Author: c.Author, Created: c.Created, Batch: c.Batch, Replies: append([]Reply{}, c.Replies...)}
	if c.Anchor == nil {
		return t, place
	}
	place = d.Locate(*c.Anchor)
	t.Quote, t.Section, t.Outdated = c.Anchor.Quote, c.Anchor.Section, !place.Found()
	if place.Found() {
		t.Section = d.Section(place.Start)
		t.LineStart, t.LineEnd = d.Lines(place.Span)
		if now := d.Text[place.Start:place.End]; now != t.Quote {
			t.Current = now
		}
	}
	return t, place
}

// Card is a thread as a page needs it.
type Card struct {
	Thread
	Start   int      `json:"start"` // in the document's text, in UTF-16 units
	End     int      `json:"end"`
	Writing *Writing `json:"writing,omitempty"`
}

// State is all that a page shows beside the document.
type State struct {
	Revision int64  `json:"revision"` // of the comments; a later one is greater
	Version  string `json:"version"`  // of the document
	Images   string `json:"images"`   // see ImageStamp
	Problem  string `json:"problem,omitempty"`
	Queued   int    `json:"queued"`
	Cards    []Card `json:"cards"`
}

// State returns the spec's comments, oldest first, and the document that their places refer to.
func (s *Spec) State() (State, *document.Document, error) {
	d, unreadable := s.Document()
	r, err := s.load()
	if err != nil {
		return State{}, nil, err
	}
	state := State{Revision: r.Revision, Version: d.Version, Images: s.ImageStamp(d), Queued: len(r.Outbox), Cards: []Card{}}
	if unreadable != nil {
		state.Problem = unreadable.Error()
	}
	for _, c := range r.Comments {
		t, place := c.thread(d)
		state.Cards = append(state.Cards, Card{t, d.Units(place.Start), d.Units(place.End), c.Writing})
	}
	return state, d, nil
}
