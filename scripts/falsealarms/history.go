package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"

	"gitreview/internal/checks"
)

// walk calls visit with the changed files of each of the latest commits, newest first.
// A commit whose objects are missing, as in a partial copy, is named and not counted.
func walk(dir string, commits int, visit func(id string, files []checks.File)) error {
	list, err := git(dir, "rev-list", "--no-merges", "-n", strconv.Itoa(commits), "HEAD").Output()
	if err != nil {
		return fmt.Errorf("list commits: %w", err)
	}
	batch := git(dir, "cat-file", "--batch")
	requests, inErr := batch.StdinPipe()
	replies, outErr := batch.StdoutPipe()
	if err := errors.Join(inErr, outErr, batch.Start()); err != nil {
		return err
	}
	store := blobs{requests, bufio.NewReader(replies)}
	for id := range strings.FieldsSeq(string(list)) {
		files, err := changedFiles(dir, id, store)
		if err != nil {
			fmt.Printf("unreadable %s %s: %v\n", dir, id[:10], err)
			continue
		}
		visit(id, files)
	}
	return errors.Join(requests.Close(), batch.Wait())
}

func git(dir string, args ...string) *exec.Cmd {
	cmd := exec.Command("git", append([]string{"-C", dir}, args...)...)
	cmd.Stderr = os.Stderr
	return cmd
}

// changedFiles reads a commit's patch. It has no context, so each hunk's header gives its added lines.
func changedFiles(dir, id string, store blobs) ([]checks.File, error) {
	patch, err := git(dir, "diff-tree", "--root", "-r", "-M", "-U0", "--full-index", "--no-prefix", "--ignore-submodules", id).Output()
	if err != nil {
		return nil, err
	}
	var files []checks.File
	for _, section := range strings.Split(string(patch), "\ndiff --git ")[1:] {
		f, err := parseFile(section, store)
		if err != nil {
			return nil, err
		}
		if f.Size > 0 {
			files = append(files, f)
		}
	}
	return files, nil
}

func parseFile(section string, store blobs) (f checks.File, err error) {
	for line := range strings.SplitSeq(section, "\n") {
		switch word, rest, _ := strings.Cut(line, " "); {
		case word == "index":
			oldID, newID, _ := strings.Cut(strings.Fields(rest)[0], "..")
			if f.Old, err = store.read(oldID); err != nil {
				return f, err
			}
			if f.New, err = store.read(newID); err != nil {
				return f, err
			}
			f.Size = int64(len(f.New))
		case word == "+++" && f.Path == "":
			f.Path = strings.Trim(rest, "\t\"")
		case word == "Binary":
			_, path, _ := strings.Cut(strings.TrimSuffix(rest, " differ"), " and ")
			f.Path, f.Binary = strings.Trim(path, `"`), true
		case word == "@@":
			first, count := 0, 1
			if n, _ := fmt.Sscanf(strings.Fields(rest)[1], "+%d,%d", &first, &count); n == 0 {
				return f, fmt.Errorf("unreadable hunk header %q", line)
			}
			for n := range count {
				f.Added = append(f.Added, first+n)
			}
		}
	}
	return f, nil
}

// blobs talks to git cat-file --batch.
type blobs struct {
	requests io.Writer
	replies  *bufio.Reader
}

func (b blobs) read(id string) (string, error) {
	if strings.Trim(id, "0") == "" {
		return "", nil
	}
	if _, err := fmt.Fprintln(b.requests, id); err != nil {
		return "", err
	}
	var size int
	if _, err := fmt.Fscanf(b.replies, id+" blob %d\n", &size); err != nil {
		return "", fmt.Errorf("read blob %s: %w", id, err)
	}
	data := make([]byte, size+1)
	_, err := io.ReadFull(b.replies, data)
	return string(data[:size]), err
}
