package share

import (
	"testing"

	"gitreview/internal/subject"
	"gitreview/notes"
)

func TestATasksLinksGoWithItsIterations(t *testing.T) {
	m := newTeam(t)
	base, other := m.publish("a"), m.clone()
	exchange := func(url string, want int) {
		t.Helper()
		ticket := notes.Ticket{Task: "T", URL: url}
		m.in(m.Dir, func(w *subject.Workspace) error {
			return w.Notes.Write("link", func(b *notes.Batch) error { b.Ticket(ticket); return nil })
		})
		m.sync(m.Dir, Request{})
		m.sync(other, Request{})
		m.in(other, func(w *subject.Workspace) error {
			urls, err := w.Notes.Tickets(ticket)
			if len(urls) != want {
				t.Errorf("after %s the other clone has %v", url, urls)
			}
			return err
		})
	}
	exchange("https://example.com/early", 0)
	m.review(m.Dir, base, "a")
	exchange("https://example.com/with", 2)
	exchange("https://example.com/later", 3)
}
