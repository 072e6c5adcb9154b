package git

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"strconv"
	"strings"
	"sync"

	"gitreview/internal/proc"
)

// Object is a git object, or the start of one.
type Object struct {
	ID   string
	Type string
	Size int64
	Data string
}

// Read returns an object by id, ref or revision. One that is not there is fs.ErrNotExist.
func (r *Repo) Read(name string) (Object, error) {
	return r.ReadAtMost(name, math.MaxInt64)
}

// ReadAtMost is Read, but keeps only the first bytes of the object.
func (r *Repo) ReadAtMost(name string, limit int64) (Object, error) {
	if o, ok := r.readLoose(name, limit); ok {
		return o, nil
	}
	return r.reader.ask("contents", name, limit)
}

// Stat is Read without the data.
func (r *Repo) Stat(name string) (Object, error) { return r.reader.ask("info", name, 0) }

// Has says whether an object is on this machine. Unlike Stat it never asks a partial clone's remote.
func (r *Repo) Has(id string) bool {
	if _, ok := r.readLoose(id, 0); ok {
		return true
	}
	_, err := r.local.ask("info", id, 0)
	return err == nil
}

// Lookup returns the id that a name of our own making stands for, or "" if there is none.
func (r *Repo) Lookup(name string) (string, error) {
	o, err := r.Stat(name)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return o.ID, err
}

// Hash computes an object's id without storing it.
func Hash(sha256Repo bool, kind, data string) string {
	object := []byte(kind + " " + strconv.Itoa(len(data)) + "\x00" + data)
	if sha256Repo {
		sum := sha256.Sum256(object)
		return hex.EncodeToString(sum[:])
	}
	sum := sha1.Sum(object)
	return hex.EncodeToString(sum[:])
}

// reader is one long-lived cat-file, started on first use.
type reader struct {
	repo *Repo
	env  []string

	mu     sync.Mutex
	pipe   *proc.Pipe
	out    *bufio.Reader
	stderr bytes.Buffer
}

func (c *reader) ask(verb, name string, limit int64) (Object, error) {
	if name == "" || strings.ContainsAny(name, "\r\n\x00") {
		return Object{}, fmt.Errorf("object %q: %w", name, fs.ErrNotExist)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	o, err := c.exchange(verb, name, limit)
	if err != nil {
		c.stop()
		return Object{}, &Error{Command: "cat-file", Stderr: c.stderr.String(), cause: errors.New(err.Error())}
	}
	if o.ID == "" {
		return o, fmt.Errorf("object %s: %w", name, fs.ErrNotExist)
	}
	return o, nil
}

func (c *reader) exchange(verb, name string, limit int64) (Object, error) {
	if c.pipe == nil {
		cmd := c.repo.command(call{env: c.env}, "cat-file", "--batch-command")
		c.stderr.Reset()
		cmd.Stderr = &c.stderr
		pipe, err := proc.Start(context.Background(), cmd)
		if err != nil {
			return Object{}, err
		}
		c.pipe, c.out = pipe, bufio.NewReaderSize(pipe.Out, 32<<10)
	}
	if _, err := io.WriteString(c.pipe.In, verb+" "+name+"\n"); err != nil {
		return Object{}, err
	}
	header, err := c.out.ReadString('\n')
	if err != nil {
		return Object{}, err
	}
	f := strings.Fields(header)
	if len(f) < 2 {
		return Object{}, fmt.Errorf("unexpected reply %q", header)
	}
	size, notSize := strconv.ParseInt(f[len(f)-1], 10, 64)
	if notSize != nil { // "missing", "ambiguous" and the like
		return Object{}, nil //nolint:nilerr // that is an answer
	}
	o := Object{ID: f[0], Type: f[1], Size: size}
	if verb == "contents" {
		if o.Data, err = take(c.out, min(size, limit)); err == nil {
			_, err = c.out.Discard(int(size) - len(o.Data) + 1) // a newline follows the object
		}
	}
	return o, err
}

func (c *reader) stop() {
	if c.pipe != nil {
		_ = c.pipe.Close()
		c.pipe = nil
	}
}

func (c *reader) close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.stop()
}
