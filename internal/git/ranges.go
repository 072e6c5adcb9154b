package git

import (
	"bytes"
	"strconv"
	"strings"
)

// Range is the commits that lead to some tips, and not to others. Any of those may be missing here.
type Range struct {
	Tips, Not []string
	Since     string // in seconds; older commits end the walk
}

func (r *Repo) revList(in Range, options ...string) ([]byte, error) {
	if len(in.Tips) == 0 {
		return nil, nil
	}
	revs := strings.Join(in.Tips, "\n") + "\n"
	if len(in.Not) > 0 {
		revs += "^" + strings.Join(in.Not, "\n^") + "\n"
	}
	if in.Since != "" {
		options = append(options, "--max-age="+in.Since)
	}
	return r.run(call{stdin: strings.NewReader(revs), env: r.local.env}, append(append([]string{"rev-list"}, options...), "--ignore-missing", "--stdin")...)
}

// Empty says whether a range holds no commit.
func (r *Repo) Empty(in Range) (bool, error) {
	out, err := r.revList(in, "--max-count=1")
	return len(out) == 0, err
}

// Touched returns what a range's commits changed, against each of their parents.
func (r *Repo) Touched(in Range) ([]Change, error) {
	commits, err := r.revList(in)
	if err != nil || len(commits) == 0 {
		return nil, err
	}
	args := append([]string{"diff-tree", "--stdin", "-r", "-m", "--root", "--no-renames", "--no-commit-id"}, rawFormat()...)
	out, err := r.run(call{stdin: bytes.NewReader(commits)}, args...)
	changes, _ := parseRaw(records(out))
	return changes, err
}

// After returns the part of the tips' history that can have been built on any of some commits. It leaves out what
// comes before all of them, by ancestry or by more than a day.
func (r *Repo) After(tips, commits []string) (Range, error) {
	const enough, day = 64, 24 * 60 * 60
	dated, err := r.revList(Range{Tips: commits}, "--no-walk") // newest first
	oldest := strings.Fields(string(dated))
	if len(oldest) == 0 {
		return Range{}, err
	}
	floor, err := r.optional(append([]string{"merge-base", "--octopus"}, oldest[max(0, len(oldest)-enough):]...)...)
	if floor == "" {
		return Range{Tips: tips}, err
	}
	out, err := r.revList(Range{Tips: []string{floor}}, "--no-walk", "--timestamp")
	stamp, _, _ := strings.Cut(string(out), " ")
	seconds, _ := strconv.ParseInt(stamp, 10, 64)
	return Range{tips, []string{floor}, strconv.FormatInt(max(0, seconds-day), 10)}, err
}

// SetRef points a ref that only we write at an object, whatever it held. An empty id deletes it.
func (r *Repo) SetRef(ref, id string) error {
	args := []string{"update-ref", ref, id}
	if id == "" {
		args = []string{"update-ref", "-d", ref}
	}
	_, err := r.run(call{}, args...)
	return err
}
