// Package live owns what other processes can see of a review while it runs: a private file of its events.
//
// A run holds a file lock for as long as it lives, so one that was killed is never shown as running.
// Nothing here decides anything, and a file that cannot be written costs a review nothing.
package live

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"gitreview/internal/board"
	"gitreview/internal/config"
	"gitreview/internal/git"
)

// Run is a review that is under way.
type Run struct {
	Repository string // the directory that its worktrees share
	Task       string
	Change     string // such as "staged changes"
	Began      time.Time
	Seats      []Seat `json:"-"` // by role, each reserve after the model that it replaced
}

// Answered counts the seats that have.
func (r Run) Answered() (n int) {
	for _, s := range r.Seats {
		if s.Kind == board.Answered {
			n++
		}
	}
	return n
}

// Seat is a chair's latest event.
type Seat struct {
	board.Event
	Since time.Time
}

const (
	eventsExt = ".jsonl" // a Run, and then a Seat for each event
	lockExt   = ".lock"  // taken before the events are begun
)

func root() string { return filepath.Join(config.StateDir(), "running") }

func repository(repo *git.Repo) string {
	dir, _, _ := repo.Storage() // a repository that cannot say fails soon enough elsewhere
	if real, err := filepath.EvalSymlinks(dir); err == nil {
		return real
	}
	return dir
}

// Recorder publishes one run, from its first call until End.
type Recorder struct {
	repo *git.Repo
	run  Run

	mu   sync.Mutex
	name string
	lock *flock.Flock
	file *os.File
}

// New returns a recorder that has written nothing.
func New(repo *git.Repo, task, change string) *Recorder {
	return &Recorder{repo: repo, run: Run{Task: task, Change: change, Began: time.Now()}}
}

// Tee returns a receiver that records each event and hands it on to next, which may be nil.
func (r *Recorder) Tee(next func(board.Event)) func(board.Event) {
	return func(e board.Event) {
		if e.Chair > 0 {
			r.record(e)
		}
		if next != nil {
			next(e)
		}
	}
}

func (r *Recorder) record(e board.Event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.lock == nil {
		r.begin()
	}
	if r.file != nil {
		_ = json.NewEncoder(r.file).Encode(Seat{e, time.Now()})
	}
}

func (r *Recorder) begin() {
	r.name, r.run.Repository = filepath.Join(root(), rand.Text()), repository(r.repo)
	r.lock = flock.New(r.name + lockExt)
	if os.MkdirAll(root(), 0o700) != nil || r.lock.Lock() != nil {
		return
	}
	if file, err := os.OpenFile(r.name+eventsExt, os.O_WRONLY|os.O_CREATE, 0o600); err == nil {
		r.file = file
		_ = json.NewEncoder(file).Encode(r.run)
	}
	living() // clears away after runs that were killed
}

// End takes the run off the list.
func (r *Recorder) End() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.lock != nil {
		_, _ = r.file.Close(), r.lock.Close()
		r.file = nil
		remove(r.name)
	}
}

func remove(name string) { _, _ = os.Remove(name+eventsExt), os.Remove(name+lockExt) }

// living returns the event files of the runs that are alive, and removes the others.
func living() (files []string) {
	entries, _ := os.ReadDir(root())
	for _, e := range entries {
		file := filepath.Join(root(), e.Name())
		if filepath.Ext(file) != eventsExt {
			continue
		}
		name := file[:len(file)-len(eventsExt)]
		lock := flock.New(name + lockExt)
		free, err := lock.TryRLock()
		if _ = lock.Close(); free {
			remove(name)
		} else if err == nil {
			files = append(files, file)
		}
	}
	return files
}

// Running returns the reviews of a repository that are under way on this machine, oldest first.
func Running(repo *git.Repo) (runs []Run) {
	ours := repository(repo)
	for _, file := range living() {
		data, _ := os.ReadFile(file)
		head, events, _ := bytes.Cut(data, []byte("\n"))
		var run Run
		if json.Unmarshal(head, &run) != nil || run.Repository != ours {
			continue
		}
		for line := range bytes.Lines(events) {
			var seat Seat
			if json.Unmarshal(line, &seat) != nil { // half written
				continue
			}
			if i := slices.IndexFunc(run.Seats, func(s Seat) bool { return s.Chair == seat.Chair }); i >= 0 {
				run.Seats[i] = seat
			} else {
				run.Seats = append(run.Seats, seat)
			}
		}
		slices.SortStableFunc(run.Seats, func(a, b Seat) int { return cmp.Compare(a.Role, b.Role) })
		runs = append(runs, run)
	}
	slices.SortFunc(runs, func(a, b Run) int { return a.Began.Compare(b.Began) })
	return runs
}
