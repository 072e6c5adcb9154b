package git

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gitreview/internal/proc"
)

// EachBlob streams blobs to visit, in order and unfiltered. A partial clone first fetches those that it lacks, all at once.
func (r *Repo) EachBlob(ids []string, visit func(i int, content io.Reader) error) error {
	for i, id := range ids {
		o, ok := r.readLoose(id, math.MaxInt64)
		if !ok || o.Type != "blob" {
			return r.streamBlobs(ids[i:], func(k int, content io.Reader) error { return visit(i+k, content) })
		}
		if err := visit(i, strings.NewReader(o.Data)); err != nil {
			return err
		}
	}
	return nil
}

func (r *Repo) streamBlobs(ids []string, visit func(i int, content io.Reader) error) error {
	if err := r.Prefetch(ids); err != nil {
		return err
	}
	var stderr bytes.Buffer
	cmd := r.command(call{}, "cat-file", "--batch", "--buffer")
	cmd.Stderr = &stderr
	pipe, err := proc.Start(context.Background(), cmd)
	if err != nil {
		return err
	}
	go func() {
		_, _ = io.Copy(pipe.In, idLines(ids)) // a git that has died shows when its output is read
		_ = pipe.In.Close()
	}()
	out := bufio.NewReaderSize(pipe.Out, 64<<10)
	for i := 0; i < len(ids) && err == nil; i++ {
		err = nextBlob(out, ids[i], func(content io.Reader) error { return visit(i, content) })
	}
	if exit := pipe.Close(); err != nil && proc.ExitCode(exit) > 0 {
		return &Error{Command: "cat-file", Stderr: stderr.String(), cause: exit}
	}
	return err
}

func nextBlob(out *bufio.Reader, id string, visit func(io.Reader) error) error {
	header, _ := out.ReadString('\n')
	content := &io.LimitedReader{R: out}
	if _, err := fmt.Sscanf(strings.TrimPrefix(header, id), " blob %d\n", &content.N); err != nil {
		return fmt.Errorf("blob %s is missing or damaged; run git fsck", id)
	}
	if err := visit(content); err != nil {
		return err
	}
	if _, err := io.CopyN(io.Discard, out, content.N+1); err != nil {
		return fmt.Errorf("blob %s ends early; run git fsck", id)
	}
	return nil
}

func idLines(ids []string) io.Reader { return strings.NewReader(strings.Join(ids, "\n") + "\n") }

// Prefetch brings the blobs that a partial clone lacks in one request, where git would make one for each.
// Elsewhere it starts no process.
func (r *Repo) Prefetch(ids []string) error {
	if len(ids) < 2 || !r.partial() {
		return nil
	}
	remotes, err := r.promisors()
	if err != nil {
		return err
	}
	var failure error
	for _, remote := range remotes {
		if ids, err = r.missing(ids); err != nil || len(ids) == 0 {
			return err
		}
		_, failure = r.run(call{stdin: idLines(ids)}, "-c", "fetch.negotiationAlgorithm=noop", "-c", "core.hooksPath="+os.DevNull, "fetch", "--quiet",
			"--no-tags", "--no-write-fetch-head", "--no-auto-gc", "--recurse-submodules=no", "--filter=blob:none", "--stdin", "--", remote)
	}
	if failure != nil {
		return fmt.Errorf("%w; this partial clone needs its remote for files that it lacks", failure)
	}
	return nil
}

// partial says whether any pack came from a remote that promised the rest.
func (r *Repo) partial() bool {
	l, _ := r.layout()
	packs, _ := os.ReadDir(filepath.Join(l.CommonDir, "objects", "pack"))
	return slices.ContainsFunc(packs, func(e os.DirEntry) bool { return strings.HasSuffix(e.Name(), ".promisor") })
}

func (r *Repo) promisors() (remotes []string, err error) {
	out, err := r.optional("config", "--get-regexp", `^(remote\..*\.promisor|extensions\.partialclone)$`)
	for line := range strings.Lines(out) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), " ")
		if name, ok := strings.CutPrefix(key, "remote."); !ok {
			remotes = append(remotes, value)
		} else if value != "false" {
			remotes = append(remotes, strings.TrimSuffix(name, ".promisor"))
		}
	}
	return remotes, err
}

// missing returns the blobs that are not on this machine, without asking a remote.
func (r *Repo) missing(ids []string) ([]string, error) {
	out, err := r.run(call{stdin: idLines(ids)}, "rev-list", "--objects", "--no-object-names", "--missing=allow-any", "--ignore-missing", "--stdin")
	present := map[string]bool{}
	for id := range strings.FieldsSeq(string(out)) {
		present[id] = true
	}
	return slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return present[id] }), err
}
