package panel

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"gitreview/gate"
	"gitreview/internal/calllog"
	"gitreview/internal/config"
	"gitreview/internal/git"
	"gitreview/internal/render"
	"gitreview/internal/subject"
)

const (
	idDigits    = 10
	listedTopic = 300 // characters
)

// findOrBegin returns the unfinished session of the same request, so that running a command again pays only for
// what is missing; or else a new one, not yet saved. Another moderator does not make it another request.
func (r *run) findOrBegin() *session {
	same := r.setup
	same.Seating.Moderator = ""
	asked, _ := json.Marshal([]any{same, r.user.Models}) // these always marshal
	request := gate.Digest(32, string(asked))
	known, _ := ids() // a state directory that cannot be used is reported when the session is saved
	for _, id := range known {
		s, err := peek(id)
		if r.req.Fresh || err != nil || s.Request != request || s.Status == Complete || s.take() != nil {
			continue
		}
		if about, err := s.load(); err == nil {
			r.Roll, r.Size = about.Roll, about.Size
			r.notice("carrying on session " + id + ", which has " + render.Count(len(s.answers), "answer") + "; --fresh starts again")
			return s
		}
		s.unlock()
	}
	summary := r.newResult().Summary
	summary.ID, summary.Time, summary.Topic = gate.Digest(idDigits, rand.Text()), now(), render.Clip(summary.Topic, listedTopic)
	return &session{head: head{V: 1, Summary: summary, Request: request}, answers: map[string]json.RawMessage{}}
}

// open saves the session before anything is spent. If that fails the panel goes on, since its answers can still be shown.
// A user who keeps no transcripts gets sessions only for the panels that take rounds.
func (r *run) open() {
	s := r.session
	if !s.saved && !r.user.Transcripts && r.MaxRounds == 0 {
		return
	}
	if err := r.save(); err != nil {
		r.warn(err)
		return
	}
	if s.saved = true; r.MaxRounds > 0 {
		r.notice("session " + s.ID + "; if it stops, carry on with: git review sessions resume " + s.ID)
	}
	calllog.PruneIn(root(), remove)
}

func (r *run) save() error {
	s := r.session
	if err := s.write(setupFile, r.setup); err != nil {
		return err
	}
	if !s.saved {
		if err := s.take(); err != nil {
			return err
		}
		for i, image := range r.images {
			data, err := os.ReadFile(image)
			if err == nil {
				err = config.WritePrivate(s.path(r.Ground.Copies[i]), data)
			}
			if err != nil {
				return err
			}
		}
	}
	if r.work != nil && r.Ground.Scope != "" && r.Ground.Scope != subject.Patch && s.Pin == nil {
		s.Pin = &pin{r.Ground.GitDir, r.Ground.Tree}
		_ = r.work.Repo.UpdateRef(pinRef(s.ID), s.Pin.Tree, "", "panel") // without it, the tree lasts until git gc prunes it
	}
	s.Status, s.Verdict = Incomplete, ""
	return s.write(headFile, s.head)
}

func (r *run) keep(key string, answer any) { r.warn(r.session.add(key, answer)) }

func (r *run) warn(err error) {
	if err != nil {
		r.notice("warning: the session is not being saved, so it cannot be resumed: " + err.Error() + "; make that writable, or set XDG_STATE_HOME")
	}
}

// conclude saves how the sitting ended. An unapproved plan can be given more rounds, so it still needs its tree.
func (r *run) conclude(result *Result) {
	s := r.session
	if s.Status, s.Verdict = result.Status, result.Verdict; s.Status == Complete && s.Verdict != Unapproved {
		s.unpin()
	}
	if s.saved {
		r.warn(s.write(headFile, s.head))
	}
}

// pin is a ref to the tree that an unfinished session reads. No commit may hold that tree, so git gc could take it.
type pin struct {
	GitDir string `json:"git_dir"`
	Tree   string `json:"tree"`
}

func pinRef(id string) string { return "refs/git-review/sessions/" + id }

func (s *session) unpin() {
	if s.Pin != nil {
		_ = git.At(s.Pin.GitDir).UpdateRef(pinRef(s.ID), "", s.Pin.Tree, "panel") // the repository may be gone
		s.Pin = nil
	}
}

// remove deletes a session that is not running.
func remove(dir string) error {
	s, err := peek(filepath.Base(dir)) // a damaged one goes too
	if errors.Is(err, config.ErrNewer) || s.running() {
		return nil
	}
	s.unpin()
	return os.RemoveAll(dir)
}
