package ledger

import (
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode"

	"gitreview/internal/checks"
	"gitreview/internal/fault"
	"gitreview/internal/subject"
	"gitreview/notes"
)

const (
	maxURL     = 500
	maxTickets = 20
)

func remark(w *subject.Workspace, via string) notes.Remark {
	return notes.Remark{By: w.Repo.Ident(), Via: via, Time: time.Now().UTC().Format(notes.TimeFormat)}
}

// Vote marks a finding as useful or not, or takes the mark back. It changes no verdict.
func Vote(w *subject.Workspace, id, value, via string) error {
	if values := []string{notes.Useful, notes.NotUseful, notes.NoVote}; !slices.Contains(values, value) {
		return fault.Unknown("vote", value, values)
	}
	found, err := Find(w, []string{id})
	if err != nil {
		return err
	}
	return w.Notes.Write("vote", func(b *notes.Batch) error {
		now, err := b.Store.Vote(found[0].ID)
		if now != value {
			b.Vote(notes.Vote{Finding: found[0].ID, Value: value, Remark: remark(w, via)})
		}
		return err
	})
}

// Link ties a ticket or pull request to a finding or else a task, or with Removed unties it.
func Link(w *subject.Workspace, t notes.Ticket, via string) error {
	t.URL, t.Remark = strings.TrimSpace(t.URL), remark(w, via)
	if err := checkURL(t.URL); err != nil && !t.Removed {
		return err
	}
	if err := checkOwner(w, &t); err != nil {
		return err
	}
	return w.Notes.Write("ticket", func(b *notes.Batch) error {
		urls, err := Tickets(w, t)
		switch linked := slices.Contains(urls, t.URL); {
		case !linked && !t.Removed && len(urls) >= maxTickets:
			return fault.Usage.Errorf("this has %d links, which is the limit; remove one first", len(urls))
		case linked == t.Removed:
			b.Ticket(t)
		}
		return err
	})
}

func checkOwner(w *subject.Workspace, t *notes.Ticket) error {
	if t.Finding != "" {
		found, err := Find(w, []string{t.Finding})
		if err == nil {
			t.Task, t.Finding = "", found[0].ID
		}
		return err
	}
	task, err := w.Notes.Task(t.Task, 1)
	var attempts []notes.Iteration
	if err == nil {
		attempts, err = w.Notes.Unfinished(t.Task, task)
	}
	if err == nil && task.Total+len(attempts) == 0 {
		err = fault.Usage.Errorf("task %q has no review; git review task lists those that have", t.Task)
	}
	return err
}

// Tickets returns the links of a ticket's finding or task. It leaves out any that Link would have refused.
func Tickets(w *subject.Workspace, of notes.Ticket) ([]string, error) {
	urls, err := w.Notes.Tickets(of)
	return slices.DeleteFunc(urls, func(address string) bool { return checkURL(address) != nil }), err
}

func checkURL(address string) error {
	u, err := url.Parse(address)
	switch {
	case len(address) > maxURL:
		return fault.Usage.Errorf("the link is over the limit of %d bytes; shorten it", maxURL)
	case err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" ||
		strings.ContainsFunc(address, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) }):
		return fault.Usage.Errorf("that is not a web address; give one that starts with https:// or http://")
	case u.User != nil || checks.Mask("", address) != address:
		return fault.Usage.Errorf("the link holds a user name or a credential, and notes can be pushed; take that out")
	}
	return nil
}
