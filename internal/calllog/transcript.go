package calllog

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"gitreview/gate"
	"gitreview/internal/config"
	"gitreview/internal/fault"
)

// Transcript is one attempt in full. Its file is JSON lines, each of which sets some of these fields:
// the request, with the file's version, then the bytes received so far, then the outcome.
type Transcript struct {
	Time     time.Time `json:"time,omitzero"`
	Model    string    `json:"model,omitempty"`
	Role     string    `json:"role,omitempty"`
	Purpose  string    `json:"purpose,omitempty"`
	System   string    `json:"system,omitempty"`
	Prompt   string    `json:"prompt,omitempty"`
	Received int64     `json:"received_bytes,omitempty"`
	Answer   string    `json:"answer,omitempty"`
	Error    string    `json:"error,omitempty"`
	Done     bool      `json:"done,omitempty"` // false while it runs, or if its run was killed
}

func transcriptRoot() string { return filepath.Join(config.StateDir(), "transcripts") }

// Dir holds a run's transcripts.
func Dir(run string) string { return filepath.Join(transcriptRoot(), run) }

// Writer writes one transcript as its call goes on. A nil Writer writes nothing.
type Writer struct {
	mu       sync.Mutex
	file     *os.File
	received int64
	noted    time.Time
	err      error
}

// Begin starts the transcript of a run's nth call. The caller has masked the request.
func Begin(run string, n int, request Transcript) (*Writer, error) {
	f, err := openLog(filepath.Join(Dir(run), fmt.Sprintf("%05d.jsonl", n)))
	if err != nil {
		return nil, err
	}
	first := struct {
		V int `json:"v"`
		Transcript
	}{1, request}
	return &Writer{file: f, err: writeLine(f, first)}, nil
}

const noteEvery = 5 * time.Second

// Received notes that output arrived. The output itself is not kept:
// a stream cuts a credential into pieces that no mask would recognise.
func (w *Writer) Received(bytes int) {
	if w == nil {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.received += int64(bytes)
	if time.Since(w.noted) >= noteEvery {
		w.noted = time.Now()
		_ = writeLine(w.file, Transcript{Received: w.received}) // End reports a disk that is still failing
	}
}

// End writes the outcome, which the caller has masked, and closes the file.
func (w *Writer) End(answer, failure string) error {
	if w == nil {
		return nil
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	outcome := Transcript{Received: w.received, Answer: answer, Error: failure, Done: true}
	return errors.Join(w.err, writeLine(w.file, outcome), w.file.Close())
}

// Transcripts reads a run's transcripts in the order of their calls.
// There are none if the run was on another machine, kept none, or has been pruned.
func Transcripts(run string) ([]Transcript, error) {
	// A run's id can come from a note that someone else wrote.
	if run == "" || !gate.IsHex(run) {
		return nil, fault.Usage.Errorf("%q is not the id of a run", run)
	}
	files, err := readDir(Dir(run))
	if err != nil {
		return nil, err
	}
	var list []Transcript
	for _, f := range files {
		data, err := os.ReadFile(filepath.Join(Dir(run), f.Name()))
		if err != nil {
			return nil, err
		}
		if config.Newer(data) {
			return nil, fmt.Errorf("cannot read the transcripts of run %s: %w; upgrade this one", run, config.ErrNewer)
		}
		var t Transcript
		for line := range bytes.Lines(data) {
			_ = json.Unmarshal(line, &t) // the last line may be half written
		}
		if t.Model != "" {
			list = append(list, t)
		}
	}
	return list, nil
}
