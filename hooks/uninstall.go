package hooks

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gitreview/internal/fspath"
)

// Uninstall removes every shim, and puts back the hooks that they stood in for. It edits no file of the user's.
func Uninstall(dir string) (Report, error) {
	s, err := locate(dir)
	if err != nil {
		return Report{}, err
	}
	unlock, err := s.lock()
	if err != nil {
		return Report{}, err
	}
	defer unlock()
	// Shims stay in the default folder when a manager points git elsewhere.
	folders := []string{fspath.Resolve(s.CommonDir, "hooks")}
	if s.private() && s.Hooks != folders[0] {
		folders = append(folders, s.Hooks)
	}
	report := Report{Dir: s.Hooks}
	for _, name := range hookNames() {
		var results []Result
		for _, folder := range folders {
			done, err := s.uninstall(folder, name)
			if err != nil {
				return report, fmt.Errorf("uninstall the %s hook: %w; make %s writable and try again", name, err, folder)
			}
			results = append(results, done...)
		}
		if file := s.caller(name); file != "" {
			results = append(results, Result{name, Left, s.show(file) + " still calls git-review; remove that from it"})
		}
		if len(results) == 0 && (name == preCommit || name == commitMsg) {
			results = []Result{{Name: name, Action: Absent}}
		}
		report.Hooks = append(report.Hooks, results...)
	}
	for _, folder := range folders {
		unlink(folder)
	}
	if m := s.manager(hookNames()); m != nil {
		report.Manager = m.name()
	}
	return report, nil
}

func (s site) uninstall(dir, name string) (results []Result, err error) {
	for _, path := range findShims(dir, name) {
		old, _ := readShim(path)
		result := Result{Name: name, Action: Removed}
		switch saved := filepath.Join(dir, old.saved); {
		case old.saved != "" && exists(saved):
			result.Action, result.Detail = Restored, s.show(path)+" is again the hook that was there"
			err = os.Rename(saved, path)
		case path == filepath.Join(dir, name):
			err = os.Remove(path)
		default: // the tool that moved it here may insist on running it
			result.Detail = s.show(path) + " now does nothing"
			err = writeScript(path, shebang, "")
		}
		if err != nil {
			return nil, err
		}
		results = append(results, result)
	}
	for _, path := range savedHooks(dir, name) {
		if hook := filepath.Join(dir, name); len(results) == 0 && !exists(hook) { // the shim was deleted by hand
			results = append(results, Result{Name: name, Action: Restored})
			if err := os.Rename(path, hook); err != nil {
				return nil, err
			}
			continue
		}
		results = append(results, Result{name, Left, "an earlier hook, whose place something else took, is kept as " + s.show(path)})
	}
	return results, nil
}

// findShims lists a hook's shims, including those that another tool moved aside. The one in the hook's place is first.
func findShims(dir, name string) (paths []string) {
	_ = fs.WalkDir(os.DirFS(dir), ".", func(rel string, d fs.DirEntry, _ error) error {
		if d != nil && d.IsDir() && strings.Contains(rel, "/") {
			return fs.SkipDir
		}
		path := filepath.Join(dir, rel)
		if s, ok := readShim(path); ok && s.name == name {
			at := len(paths)
			if rel == name {
				at = 0
			}
			paths = slices.Insert(paths, at, path)
		}
		return nil
	})
	return paths
}

// caller returns the file of the user's from which a hook calls git-review, or "".
func (s site) caller(name string) string {
	if path := s.path(name); scriptCalls(path, name) {
		return path
	}
	if m := s.manager([]string{name}); m != nil {
		return m.caller(name)
	}
	return ""
}
