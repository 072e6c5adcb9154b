// Package progress owns what a person sees while models work: a live table on a terminal, plain lines elsewhere,
// and the menu and prompt that come before a run.
package progress

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"gitreview/internal/board"
	"gitreview/internal/render"
	"gitreview/lenses"
)

const (
	frameEvery     = 125 * time.Millisecond
	heartbeatEvery = time.Minute
	maxReason      = 400 // characters of a provider's message; its transcript has the rest
)

// Display shows one run. Its methods may be called from several goroutines.
type Display struct {
	w    io.Writer
	live bool

	mu     sync.Mutex
	began  time.Time
	rows   []*row
	drawn  int // the lines of the table on the screen
	closed chan struct{}
}

// row is a chair, as last heard of.
type row struct {
	board.Event
	began, ended time.Time
	asked        bool
}

// New returns a display that writes to w: a table that is redrawn if live, else plain lines. It must be closed.
func New(w io.Writer, live bool) *Display {
	d := &Display{w: w, live: live, began: time.Now(), closed: make(chan struct{})}
	go d.tick()
	return d
}

// Event takes a board's news.
func (d *Display) Event(e board.Event) {
	d.update(func() {
		switch e.Kind {
		case board.Notice:
			d.print(e.Text)
		case board.Sending:
			d.print(fmt.Sprintf("%s: sending to %s", e.Model, e.Text))
		case board.Logging:
			if !d.live {
				d.print("transcripts: " + e.Text)
			}
		default:
			d.move(e)
		}
	})
}

// Notice writes a line, above the table if there is one.
func (d *Display) Notice(text string) { d.update(func() { d.print(text) }) }

// Close leaves the table as it stands, with an empty line below it. Whatever comes later is dropped.
func (d *Display) Close() {
	d.update(func() {
		for _, r := range d.rows {
			if r.ended.IsZero() {
				r.Kind, r.ended = stopped, time.Now()
			}
		}
		if d.live && len(d.rows) > 0 {
			d.draw("")
			_, _ = io.WriteString(d.w, "\r\n")
		}
		close(d.closed)
	})
}

// stopped is the state of a chair that was still at work when its display closed.
const stopped board.EventKind = "stopped"

func (d *Display) update(change func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	select {
	case <-d.closed:
	default:
		change()
	}
}

func (d *Display) tick() {
	every, action := heartbeatEvery, d.heartbeat
	if d.live {
		every, action = frameEvery, func() { d.draw("") }
	}
	ticker := time.NewTicker(every)
	defer ticker.Stop()
	for {
		select {
		case <-d.closed:
			return
		case <-ticker.C:
			d.update(action)
		}
	}
}

func (d *Display) print(text string) {
	line := render.Line(text)
	if d.live {
		width, _ := size(d.w)
		d.draw(strings.Join(render.Wrap(line, width-3), "\n  ") + "\n")
	} else {
		_, _ = io.WriteString(d.w, line+"\n")
	}
}

// move gives a chair its new state. Trouble always gets a line; the table alone shows the rest, where there is one.
func (d *Display) move(e board.Event) {
	i := slices.IndexFunc(d.rows, func(r *row) bool { return r.Chair == e.Chair })
	if i < 0 {
		i = d.place(e)
		d.rows = slices.Insert(d.rows, i, &row{began: time.Now()})
	}
	r := d.rows[i]
	r.Event = e
	if e.Kind == board.Answered || e.Kind == board.Failed {
		r.ended = time.Now()
	}
	say := func(what string) { d.print(r.name() + ": " + what) }
	switch reason := render.Clip(e.Text, maxReason); {
	case e.Kind == board.Retrying:
		say(reason)
	case e.Kind == board.Repairing:
		say("asking for a repair: " + reason)
	case e.Kind == board.Failed:
		say("failed: " + reason)
	case d.live:
	case e.Kind == board.Answered:
		say("answered in " + clock(r.elapsed()))
	case e.Kind == board.Asking && !r.asked:
		r.asked = true
		say(strings.TrimSuffix("asking, "+r.estimate(), ", "))
	}
}

// place keeps the latest stage's rows in the order of the roles, whoever was quickest, with a reserve below its seat.
func (d *Display) place(e board.Event) int {
	rank := func(role string) uint { return uint(slices.Index(lenses.BuiltIn(), role)) }
	i := len(d.rows)
	for i > 0 && d.rows[i-1].Purpose == e.Purpose && rank(d.rows[i-1].Role) > rank(e.Role) {
		i--
	}
	return i
}

func (d *Display) heartbeat() {
	var working []string
	for _, r := range d.rows {
		if r.ended.IsZero() {
			working = append(working, fmt.Sprintf("%s %s", r.name(), r.Kind))
		}
	}
	if len(working) > 0 {
		d.print(fmt.Sprintf("still running after %s: %s", clock(time.Since(d.began)), render.Some(working, 6)))
	}
}

// label is the role, and the stage if that is not the review itself.
func (r *row) label() string {
	if r.Purpose == "" || r.Purpose == "review" || r.Purpose == r.Role {
		return r.Role
	}
	return strings.TrimSpace(r.Purpose + " " + r.Role)
}

func (r *row) name() string { return fmt.Sprintf("%s (%s)", r.label(), r.Model) }

func (r *row) elapsed() time.Duration {
	if r.ended.IsZero() {
		return time.Since(r.began)
	}
	return r.ended.Sub(r.began)
}

func (r *row) estimate() string {
	if r.Typical < time.Second {
		return ""
	}
	return "usually " + clock(r.Typical)
}

// clock writes 0.4s, 12s or 3m05s.
func clock(d time.Duration) string {
	switch s := int(d.Seconds()); {
	case d < 950*time.Millisecond:
		return fmt.Sprintf("%.1fs", d.Seconds())
	case s < 60:
		return fmt.Sprintf("%ds", max(s, 1))
	default:
		return fmt.Sprintf("%dm%02ds", s/60, s%60)
	}
}
