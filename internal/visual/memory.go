package visual

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"gitreview/gate"
	"gitreview/internal/config"
	"gitreview/lenses"
)

// keptFor is how long a testimony outlasts its last use.
const keptFor = 90 * 24 * time.Hour

// memory is the file for the testimony on one question. It is the user's own and not in the notes: it describes a
// screen, and there may be no repository. The verdict is not in it, and is worked out anew each time.
type memory string

// memory names a question by all that the model is given, bar our own wording, and by the seats as they are
// configured, so that it needs no probe and survives a failover.
func (r *run) memory(brief lenses.Visual) memory {
	user := r.board.Settings()
	question := []any{r.shot.Image.Hash, brief.Expect, brief.Intent, brief.Instructions, brief.Questions, brief.Language, r.report.Doubts, r.req.Effort, user.Effort, user.Board}
	if r.shot.Before != nil {
		question = append(question, r.shot.Before.Hash)
	}
	for _, m := range r.board.Named() {
		question = append(question, m.Name, m.ID)
	}
	text, _ := json.Marshal(question) // plain data
	return memory(filepath.Join(config.StateDir(), "visual", gate.Digest(32, "git-review testimony 1", string(text))+".json"))
}

// hold waits for any other run of the same question, so that two at once pay once. It only saves a call, so where
// the lock cannot be had the run goes on.
func (m memory) hold(ctx context.Context) (release func()) {
	_ = os.MkdirAll(filepath.Dir(string(m)), 0o700)
	lock := flock.New(string(m) + ".flock")
	_, _ = lock.TryLockContext(ctx, 50*time.Millisecond)
	return func() { _ = lock.Unlock() }
}

// recall returns nil unless there is a testimony, and it is whole.
func (m memory) recall(questions int) *Witness {
	var w Witness
	data, err := os.ReadFile(string(m))
	if err != nil || json.Unmarshal(data, &w) != nil {
		return nil
	}
	if w.Testimony, err = lenses.ParseTestimony(string(data), questions); err != nil || w.Page == "unseen" {
		return nil
	}
	_ = os.Chtimes(string(m), time.Time{}, time.Now())
	w.Reused = true
	return &w
}

// keep saves a testimony, and forgets those that have long been unused.
func (m memory) keep(w *Witness) error {
	dir := filepath.Dir(string(m))
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keptFor {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
	data, err := json.Marshal(w)
	if err != nil {
		return err
	}
	return config.WritePrivate(string(m), data)
}
