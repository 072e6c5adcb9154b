package agent

import (
	"bytes"
	"io"
	"os"
	"time"
)

// lines is a writer that passes on whole lines, so that a key is never split between two. A line that
// grows past max is passed on unfinished.
type lines struct {
	max     int
	each    func(line []byte)
	partial func()
	held    []byte
}

func (l *lines) Write(p []byte) (int, error) {
	for piece := range bytes.Lines(p) {
		if l.held = append(l.held, piece...); bytes.HasSuffix(piece, []byte("\n")) || len(l.held) > l.max {
			l.flush()
		} else {
			l.partial()
		}
	}
	return len(p), nil
}

func (l *lines) flush() {
	if len(l.held) > 0 {
		l.each(l.held)
		l.held = l.held[:0]
	}
}

// spool returns a file for a child to write to, and copies it to w as it grows, until finish is called.
func spool(path string, w io.Writer) (file *os.File, finish func(), err error) {
	if file, err = os.Create(path); err != nil {
		return nil, nil, err
	}
	reader, err := os.Open(path)
	if err != nil {
		_ = file.Close()
		return nil, nil, err
	}
	ended, copied := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(copied)
		for running := true; running; {
			select {
			case <-ended:
				running = false
			case <-time.After(50 * time.Millisecond):
			}
			_, _ = io.Copy(w, reader) // what cannot be read lacks its final event, and so fails
		}
	}()
	return file, func() {
		close(ended)
		<-copied
		_, _ = file.Close(), reader.Close()
	}, nil
}
