package board

import (
	"fmt"
	"sync"
	"time"

	"gitreview/backends"
)

// Event is news for whoever shows a run's progress. Its text may come from a provider: it is masked, but not made safe for a terminal.
type Event struct {
	Kind    EventKind
	Chair   int // tells the chairs of a run apart, from 1; 0 for news of the whole run
	Role    string
	Model   string
	Purpose string
	Text    string
	Typical time.Duration // Asking: how long this model's calls have lately taken; 0 if not known
}

// EventKind says what happened. Those from Waiting on are the states of a chair.
type EventKind string

// The kinds of event.
const (
	Notice    EventKind = "notice"  // a model is skipped, a reserve steps in, a log cannot be written
	Sending   EventKind = "sending" // before a model's first call: Text says where it goes and who pays
	Logging   EventKind = "logging" // Text is the directory of this run's transcripts
	Waiting   EventKind = "waiting" // for a slot
	Asking    EventKind = "asking"
	Retrying  EventKind = "retrying"  // Text says why, and when
	Repairing EventKind = "repairing" // Text says what was wrong with the answer
	Answered  EventKind = "answered"
	Failed    EventKind = "failed" // Text says why
)

func (b *Board) emit(e Event) {
	if b.opts.Events != nil {
		b.opts.Events(e)
	}
}

// emitOnce sends only the first event with this key. No caller returns before that one has been delivered.
func (b *Board) emitOnce(key string, e Event) {
	once, _ := b.said.LoadOrStore(key, &sync.Once{})
	once.(*sync.Once).Do(func() { b.emit(e) })
}

// announce says where a model's calls go, and again if another account changes that.
func (b *Board) announce(m *Model, route backends.Route) {
	text := fmt.Sprintf("%s (%s)", route.Destination, route.Billing)
	b.emitOnce(m.Name+" "+text, Event{Kind: Sending, Model: m.Name, Text: text})
}

func (b *Board) noticef(format string, args ...any) {
	b.emit(Event{Kind: Notice, Text: fmt.Sprintf(format, args...)})
}

// warn reports the first failure to write to the state directory. The run goes on without it.
func (b *Board) warn(err error) {
	if err != nil {
		text := fmt.Sprintf("warning: logs and cooldowns are not being kept: %v; make that writable, or set XDG_STATE_HOME", err)
		b.emitOnce("state", Event{Kind: Notice, Text: text})
	}
}

func (c *Chair) emit(kind EventKind, text string) {
	c.mu.Lock()
	e := Event{Kind: kind, Chair: c.id, Role: c.Role, Model: c.Model.Name, Purpose: c.report.Purpose, Text: text}
	c.mu.Unlock()
	if kind == Asking && c.board.opts.Events != nil {
		e.Typical = c.board.history().Typical(e.Model, e.Purpose)
	}
	c.board.emit(e)
}
