// Package service owns servers that outlive a command: finding one, starting it in the background, stopping it,
// and having systemd or launchd start it at login.
//
// A server holds a file lock for as long as it lives. That, and not its process id, says whether it is running,
// so a reused id is never signalled.
package service

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"gitreview/internal/config"
	"gitreview/internal/fault"
	"gitreview/internal/proc"
)

// Service names a server.
type Service struct {
	Name string // the command that serves
	Key  string // tells apart those of one name, such as by repository; may be empty
}

// Launch is how to run a server in the foreground.
type Launch struct {
	Args []string // without the program
	Dir  string
}

// Status is where a server stands.
type Status struct {
	V       int    `json:"v"`
	Name    string `json:"name"`
	Running bool   `json:"running"`
	URL     string `json:"url,omitempty"` // with the token
	PID     int    `json:"pid,omitempty"`
	Enabled bool   `json:"enabled"`           // it starts at login
	Stopped bool   `json:"stopped,omitempty"` // by this call
}

const (
	lockFile   = "lock"
	statusFile = "status.json"
	tokenFile  = "token"
	logFile    = "log"

	poll     = 10 * time.Millisecond
	patience = 20 * time.Second
)

func (s Service) id() string {
	if s.Key == "" {
		return s.Name
	}
	sum := sha256.Sum256([]byte(s.Key))
	return fmt.Sprintf("%s-%x", s.Name, sum[:6])
}

func (s Service) path(file string) string {
	return filepath.Join(config.StateDir(), "services", s.id(), file)
}

// Claim is the right to be the server that Status reports.
type Claim struct {
	Token string // the same from one run to the next, so that bookmarks and open pages keep working

	service Service
	lock    *flock.Flock
}

// ErrRunning means that another process has the claim.
var ErrRunning = errors.New("it is already running")

// Claim makes this process the server, until Release or its death.
func (s Service) Claim(ctx context.Context) (*Claim, error) {
	if err := os.MkdirAll(s.path(""), 0o700); err != nil {
		return nil, err
	}
	c := &Claim{service: s, lock: flock.New(s.path(lockFile))}
	ctx, cancel := context.WithTimeout(ctx, 10*poll) // Status holds the lock too, for an instant
	defer cancel()
	if _, err := c.lock.TryLockContext(ctx, time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return nil, ErrRunning
	} else if err != nil {
		return nil, err
	}
	_ = os.Remove(s.path(statusFile)) // that of a server which was killed
	kept, _ := os.ReadFile(s.path(tokenFile))
	if c.Token = strings.TrimSpace(string(kept)); len(c.Token) < len(rand.Text()) {
		c.Token = rand.Text()
		if err := os.WriteFile(s.path(tokenFile), []byte(c.Token+"\n"), 0o600); err != nil {
			c.Release()
			return nil, err
		}
	}
	return c, nil
}

// Announce says that the server is ready, and where.
func (c *Claim) Announce(url string) error {
	data, err := json.Marshal(Status{URL: url, PID: os.Getpid()})
	if err != nil {
		return err
	}
	return os.WriteFile(c.service.path(statusFile), data, 0o600)
}

// Release gives up the claim.
func (c *Claim) Release() {
	_ = os.Remove(c.service.path(statusFile))
	_ = c.lock.Close()
}

// Status says whether the server is running, in the foreground or the background, and whether it starts at login.
func (s Service) Status() Status {
	var st Status
	if s.locked() {
		data, _ := os.ReadFile(s.path(statusFile))
		st.Running = json.Unmarshal(data, &st) == nil && st.PID > 0
	}
	st.V, st.Name, st.Enabled = 1, s.Name, s.enabled()
	return st
}

func (s Service) locked() bool {
	lock := flock.New(s.path(lockFile))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}

// Start runs the server in the background, unless it is running, and returns once it is ready.
func (s Service) Start(ctx context.Context, l Launch) (Status, error) {
	if err := os.MkdirAll(s.path(""), 0o700); err != nil {
		return Status{}, fmt.Errorf("%w; make that folder writable, or run git review %s in the foreground", err, s.Name)
	}
	turn := flock.New(s.path("starting"))
	defer turn.Close()
	if _, err := turn.TryLockContext(ctx, poll); err != nil {
		return Status{}, err
	}
	if st := s.Status(); st.Running {
		return st, nil
	}
	pid, err := s.launch(l)
	if err != nil {
		return Status{}, err
	}
	if err := await(ctx, func() bool { return s.Status().Running || !proc.Alive(pid) }); err != nil {
		return Status{}, errors.Join(fmt.Errorf("git review %s did not get ready: %w; see %s", s.Name, err, s.path(logFile)), proc.Terminate(pid))
	}
	st := s.Status()
	if !st.Running {
		log, _ := os.ReadFile(s.path(logFile))
		return st, fault.Usage.Errorf("git review %s did not start: %s", s.Name, strings.TrimPrefix(strings.TrimSpace(string(log)), "git review: "))
	}
	return st, nil
}

func (s Service) launch(l Launch) (pid int, err error) {
	program, err := os.Executable()
	if err != nil {
		return 0, err
	}
	log, err := os.OpenFile(s.path(logFile), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return 0, err
	}
	defer log.Close()
	return proc.Detach(proc.Command{Argv: append([]string{program}, l.Args...), Dir: l.Dir, Stderr: log})
}

// Stop ends the server, if it is running, and returns once it has gone.
func (s Service) Stop(ctx context.Context) (Status, error) {
	st := s.Status()
	if !st.Running {
		return st, nil
	}
	err := proc.Terminate(st.PID)
	if err == nil {
		err = await(ctx, func() bool { return !s.locked() })
	}
	if err != nil {
		return st, fmt.Errorf("stop git review %s: %w; end process %d yourself", s.Name, err, st.PID)
	}
	st = s.Status()
	st.Stopped = true
	return st, nil
}

func await(ctx context.Context, done func() bool) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for !done() {
		if err := proc.Sleep(ctx, poll); err != nil {
			return err
		}
	}
	return nil
}
