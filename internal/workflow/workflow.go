// Package workflow owns the GitHub workflow that makes check a required check.
package workflow

import (
	"cmp"
	_ "embed"
	"errors"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"

	"gitreview/internal/config"
	"gitreview/internal/fault"
)

// Path is where the workflow goes.
const Path = ".github/workflows/git-review.yml"

const placeholder = "OWNER/NAME@REF"

//go:embed check.yml
var template string

// Report is what Install did. Its JSON form is a public interface.
type Report struct {
	V      int    `json:"v"`
	Path   string `json:"path"`
	Status string `json:"status"` // written, updated or unchanged
	Action string `json:"action"`
}

// Install writes the workflow into a working tree. Its action is the one given, else the one that the file has, else
// the fallback. A file that is not wholly ours is never changed.
func Install(top, given, fallback string) (Report, error) {
	root, err := os.OpenRoot(top)
	if err != nil {
		return Report{}, err
	}
	defer root.Close()
	had, err := existing(root)
	if err != nil {
		return Report{}, err
	}
	r := Report{1, Path, "written", cmp.Or(given, had, fallback)}
	switch {
	case r.Action == "":
		return r, fault.Usage.Errorf("the workflow builds git-review from a copy on GitHub, and this program was not installed from one; name a copy that you trust with --action OWNER/NAME@COMMIT")
	case !valid(r.Action):
		return r, fault.Usage.Errorf("%q is not an action in a repository; give --action OWNER/NAME@COMMIT, since a local path could run a pull request's own code", r.Action)
	case r.Action == had:
		r.Status = "unchanged"
		return r, nil
	case had != "":
		r.Status = "updated"
	}
	if err = root.MkdirAll(path.Dir(Path), 0o777); err == nil {
		err = root.WriteFile(Path, []byte(strings.Replace(template, placeholder, r.Action, 1)), 0o666)
	}
	if err != nil {
		return r, fault.Usage.Errorf("write the workflow: %w; make %s a directory that can be written", err, path.Dir(Path))
	}
	return r, nil
}

func valid(action string) bool {
	return regexp.MustCompile(`^\w[\w-]*(/\.?[\w-][\w.-]*)+@\w[\w./+-]*$`).MatchString(action)
}

// existing returns the action of the workflow that is there, or "" if there is none.
func existing(root *os.Root) (string, error) {
	info, err := root.Lstat(Path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", fault.Usage.Errorf("%w; make %s a directory in the repository", err, path.Dir(Path))
	}
	var data []byte
	if info.Mode().IsRegular() {
		data, _ = root.ReadFile(Path)
	}
	clean := func(text string) string {
		return strings.TrimSpace(strings.ReplaceAll(config.Text(text), "\r\n", "\n"))
	}
	before, after, _ := strings.Cut(clean(template), placeholder)
	rest, starts := strings.CutPrefix(clean(string(data)), before)
	if action, ends := strings.CutSuffix(rest, after); starts && ends && valid(action) {
		return action, nil
	}
	return "", fault.Refused.Errorf("%s was written or edited by someone else, and is left alone; move it away to get a new one", Path)
}
