// Package calllog owns what this machine remembers of model calls: a usage log, and private transcripts.
//
// Neither decides anything. A log that cannot be written costs a warning, never an answer.
package calllog

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"gitreview/backends"
	"gitreview/internal/config"
)

// Call is one attempt, as the usage log keeps it. It holds no prompt and no answer.
type Call struct {
	Time    time.Time            `json:"time"` // when it began
	Run     string               `json:"run"`
	Task    string               `json:"task,omitempty"`
	Model   string               `json:"model"`
	Served  string               `json:"served,omitempty"`
	Role    string               `json:"role"`
	Purpose string               `json:"purpose"`
	Effort  string               `json:"effort,omitempty"`
	Seconds float64              `json:"seconds"`
	Usage   *backends.Usage      `json:"usage"`
	Failure backends.FailureKind `json:"failure,omitempty"` // empty for a usable answer
}

// Stopped is the failure of a call that its own run ended: cancelled, out of time or out of budget.
const Stopped backends.FailureKind = "stopped"

func usageDir() string { return filepath.Join(config.StateDir(), "usage") }

// shard names the file that holds the calls of one day.
func shard(t time.Time) string { return t.UTC().Format(time.DateOnly) + ".jsonl" }

// Append adds a call to the usage log. Any number of runs may do so at once.
func Append(c Call) error {
	f, err := openLog(filepath.Join(usageDir(), shard(c.Time)))
	if err != nil {
		return err
	}
	return errors.Join(writeLine(f, struct {
		V int `json:"v"`
		Call
	}{1, c}), f.Close())
}

// Calls returns the calls that began at or after a time, by day. It reads no earlier day's file.
func Calls(since time.Time) ([]Call, error) {
	days, err := readDir(usageDir())
	if err != nil {
		return nil, err
	}
	var calls []Call
	for _, day := range days {
		if day.Name() < shard(since) || filepath.Ext(day.Name()) != ".jsonl" {
			continue
		}
		data, err := os.ReadFile(filepath.Join(usageDir(), day.Name()))
		if err != nil {
			return nil, err
		}
		for _, c := range parseCalls(data) {
			if !c.Time.Before(since) {
				calls = append(calls, c)
			}
		}
	}
	return calls, nil
}

// parseCalls passes over a line that a crash or a full disk cut short, and one of a later version.
func parseCalls(data []byte) (calls []Call) {
	for line := range bytes.Lines(data) {
		var c Call
		if !config.Newer(line) && json.Unmarshal(line, &c) == nil && c.Model != "" {
			calls = append(calls, c)
		}
	}
	return calls
}

func openLog(path string) (*os.File, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
}

// writeLine makes a single write, so that the lines of parallel writers never mix.
func writeLine(f *os.File, v any) error {
	enc := json.NewEncoder(f)
	enc.SetEscapeHTML(false)
	return enc.Encode(v)
}

// readDir takes a directory that was never made for an empty one.
func readDir(dir string) ([]fs.DirEntry, error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	}
	return entries, err
}
