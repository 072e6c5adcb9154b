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
	"slices"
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
	if o, ok := r.expected.LoadAndDelete(name); ok && o.(Object).Size <= limit {
		return o.(Object), nil
	}
	if o, ok := r.readLoose(name, limit); ok {
		return o, nil
	}
	return r.reader.ask("contents", name, limit)
}

const maxExpected = 64 << 10

// Expect reads small objects ahead of need, in one exchange with git where Read would have one for each.
// Whatever goes wrong is for Read to meet again.
func (r *Repo) Expect(ids []string) {
	var packed []string
	for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
		if _, listed := r.trees.Load(id); listed || !IsID(id) {
			continue
		}
		if o, ok := r.readLoose(id, math.MaxInt64); ok {
			r.expected.Store(id, o)
		} else {
			packed = append(packed, id)
		}
	}
	_ = r.reader.askAll("contents", packed, maxExpected, func(o Object) {
		if o.ID != "" && o.Size <= maxExpected {
			r.expected.Store(o.ID, o)
		}
	})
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

func (c *reader) ask(verb, name string, limit int64) (o Object, err error) {
	if name == "" || strings.ContainsAny(name, "\r\n\x00") {
		return o, fmt.Errorf("object %q: %w", name, fs.ErrNotExist)
	}
	if err = c.askAll(verb, []string{name}, limit, func(reply Object) { o = reply }); err == nil && o.ID == "" {
		err = fmt.Errorf("object %s: %w", name, fs.ErrNotExist)
	}
	return o, err
}

// burst is how many ids are asked for at once. They fit in any pipe, so the write never waits for our own reading.
const burst = 50

func (c *reader) askAll(verb string, names []string, limit int64, got func(Object)) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	for some := range slices.Chunk(names, burst) {
		err := c.send(verb + " " + strings.Join(some, "\n"+verb+" ") + "\n")
		for i := 0; i < len(some) && err == nil; i++ {
			var o Object
			if o, err = c.receive(verb, limit); err == nil {
				got(o)
			}
		}
		if err != nil {
			c.stop()
			return &Error{Command: "cat-file", Stderr: c.stderr.String(), cause: errors.New(err.Error())}
		}
	}
	return nil
}

func (c *reader) send(requests string) error {
	if c.pipe == nil {
		cmd := c.repo.command(call{env: c.env}, "cat-file", "--batch-command", "--buffer")
		c.stderr.Reset()
		cmd.Stderr = &c.stderr
		pipe, err := proc.Start(context.Background(), cmd)
		if err != nil {
			return err
		}
		c.pipe, c.out = pipe, bufio.NewReaderSize(pipe.Out, 32<<10)
	}
	_, err := io.WriteString(c.pipe.In, requests+"flush\n")
	return err
}

func (c *reader) receive(verb string, limit int64) (Object, error) {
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
