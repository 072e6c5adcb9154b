package git

import (
	"bytes"
	"fmt"
	"os"
	"strings"

	"gitreview/internal/proc"
)

// Elsewhere returns the repository around dir, whatever one the environment names.
func Elsewhere(dir string) (*Repo, error) {
	r := At(dir)
	r.environ = func() []string { return proc.WithoutRepository(os.Environ()) }
	_, err := r.layout()
	return r, err
}

// Bare returns a bare repository of our own, by its absolute path. It runs none of the user's hooks.
func Bare(dir string) *Repo {
	r := At(dir)
	r.environ = func() []string {
		return append(proc.WithoutRepository(os.Environ()), "GIT_DIR="+dir,
			"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=core.hooksPath", "GIT_CONFIG_VALUE_0="+os.DevNull)
	}
	return r
}

// Init makes a Bare repository, unless it is there.
func (r *Repo) Init(sha256 bool) error {
	if err := os.MkdirAll(r.dir, 0o700); err != nil {
		return err
	}
	format := map[bool]string{false: "sha1", true: "sha256"}[sha256]
	_, err := r.run(call{}, "init", "--quiet", "--bare", "--template=", "--object-format="+format)
	return err
}

// Take copies trees, with all that they hold, from another repository, which it only reads.
func (r *Repo) Take(from *Repo, trees []string) error {
	pack, err := os.CreateTemp(r.dir, "incoming-")
	if err != nil {
		return err
	}
	defer os.Remove(pack.Name())
	defer pack.Close()
	list := strings.NewReader(strings.Join(trees, "\n") + "\n")
	if _, err := from.run(call{stdin: list, stdout: pack}, "pack-objects", "--revs", "--stdout", "--quiet", "--delta-base-offset"); err != nil {
		return err
	}
	if _, err := pack.Seek(0, 0); err != nil {
		return err
	}
	_, err = r.run(call{stdin: pack}, "index-pack", "--stdin")
	return err
}

// Put stores an object byte for byte, and returns its id.
func (r *Repo) Put(kind, data string) (string, error) {
	return r.line(call{stdin: strings.NewReader(data)}, "hash-object", "-w", "--no-filters", "-t", kind, "--stdin")
}

// Blame returns the commits that wrote some lines of a file, as a commit has it. Each range is [first, last], from 1.
// It looks no further back than since, which may be empty.
func (r *Repo) Blame(since, commit, path string, ranges [][2]int) (ids []string, err error) {
	args := []string{"blame", "--incremental", "-w", "--no-textconv", "--ignore-revs-file=", commit}
	if since != "" {
		args = append(args, "^"+since)
	}
	for _, lines := range ranges {
		args = append(args, fmt.Sprintf("-L%d,%d", lines[0], lines[1]))
	}
	out, err := r.run(call{dir: r.top()}, append(args, "--", path)...)
	for line := range bytes.Lines(out) {
		if id, _, _ := bytes.Cut(line, []byte(" ")); len(id) == len(commit) {
			ids = append(ids, string(id))
		}
	}
	return ids, err
}
