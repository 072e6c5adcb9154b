package panel

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"gitreview/internal/config"
	"gitreview/internal/fault"
)

// A session is a directory of private files, each written in one step.
const (
	headFile   = "session.json" // small, so that a list is quick; written last, so that it proves the rest
	setupFile  = "setup.json"
	lockFile   = "lock"
	answerFile = "answer-%s.json"
)

func root() string { return filepath.Join(config.StateDir(), "sessions") }

// head is what is known of a session without reading it all.
type head struct {
	V int `json:"v"`
	Summary
	Request string `json:"request"`       // a digest, by which the same request finds it again
	Pin     *pin   `json:"pin,omitempty"` // what keeps its tree in the repository
}

// session is a panel's answers. It holds them in memory, and on disk too once it is saved.
type session struct {
	head
	saved bool
	lock  *flock.Flock

	mu      sync.Mutex
	answers map[string]json.RawMessage
}

func (s *session) path(name string) string { return filepath.Join(root(), s.ID, name) }

func (s *session) answer(key string) (json.RawMessage, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	saved, ok := s.answers[key]
	return saved, ok
}

func (s *session) add(key string, answer any) error {
	data, err := json.Marshal(answer)
	if err != nil {
		return err
	}
	s.mu.Lock()
	s.answers[key] = data
	s.mu.Unlock()
	if !s.saved {
		return nil
	}
	return config.WritePrivate(s.path(fmt.Sprintf(answerFile, key)), data)
}

// models names those that have answered.
func (s *session) models() []string {
	names := []string{}
	for _, data := range s.answers {
		var v Voice
		if json.Unmarshal(data, &v) == nil {
			names = append(names, v.Model)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (s *session) write(name string, value any) error { return config.Store(s.path(name), value) }

func (s *session) read(name string, into any) error {
	if err := config.ReadStored(s.path(name), into); errors.Is(err, config.ErrNewer) {
		return fmt.Errorf("cannot read session %s: %w; upgrade to read it", s.ID, err)
	} else if err != nil {
		return fmt.Errorf("session %s is damaged: %w; remove %s, or start again", s.ID, err, s.path(name))
	}
	return nil
}

// peek reads a session's head.
func peek(id string) (*session, error) {
	s := &session{head: head{Summary: Summary{ID: id}}, saved: true, answers: map[string]json.RawMessage{}}
	err := s.read(headFile, &s.head)
	if s.ID = id; err == nil && s.V != 1 {
		err = fmt.Errorf("session %s is damaged: it has no version; remove %s, or start again", id, s.path(""))
	}
	return s, err
}

// load reads the answers, and returns what they are answers to.
func (s *session) load() (about setup, err error) {
	if err := s.read(setupFile, &about); err != nil {
		return about, err
	}
	if !slices.Contains([]string{KindAsk, KindQuorum, KindBrainstorm, KindPlan}, about.Kind) {
		return about, fmt.Errorf("session %s is of an unknown kind, %q; upgrade to read it", s.ID, about.Kind)
	}
	entries, err := os.ReadDir(s.path(""))
	prefix, suffix, _ := strings.Cut(answerFile, "%s")
	for _, e := range entries {
		if key, ok := strings.CutPrefix(e.Name(), prefix); ok {
			var answer json.RawMessage
			if err := s.read(e.Name(), &answer); err != nil {
				return about, err
			}
			s.answers[strings.TrimSuffix(key, suffix)] = answer
		}
	}
	return about, err
}

// lockWait outlasts a list that is only looking.
const lockWait = 250 * time.Millisecond

// take makes this the one process that may pay for the session. The system frees it if the process dies.
func (s *session) take() error {
	ctx, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	s.lock = flock.New(s.path(lockFile))
	_, err := s.lock.TryLockContext(ctx, 5*time.Millisecond)
	if errors.Is(err, context.DeadlineExceeded) {
		return fault.Refused.Errorf("session %s is running in another process; wait for it, and read it with git review sessions show %[1]s", s.ID)
	}
	return err
}

func (s *session) unlock() {
	if s != nil && s.lock != nil {
		_ = s.lock.Unlock()
	}
}

func (s *session) running() bool {
	lock := flock.New(s.path(lockFile))
	free, err := lock.TryRLock()
	_ = lock.Unlock()
	return !free && err == nil
}

// ids lists the saved sessions.
func ids() (list []string, err error) {
	entries, err := os.ReadDir(root())
	for _, e := range entries {
		if _, absent := os.Stat(filepath.Join(root(), e.Name(), headFile)); absent == nil {
			list = append(list, e.Name())
		}
	}
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return nil, fmt.Errorf("list the sessions: %w; make that readable, or set XDG_STATE_HOME", err)
	}
	return list, nil
}
