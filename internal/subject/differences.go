package subject

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"gitreview/internal/config"
	"gitreview/lenses"
)

// ReadRegular reads a regular file, and at most one byte past a limit, so that a pipe or a device cannot hang a run.
func ReadRegular(name string, limit int64) (string, error) {
	info, err := os.Stat(name)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s is not a regular file", name)
	}
	f, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, limit+1))
	return string(data), err
}

// WorkingPolicy returns the policy as the working tree has it.
func (w *Workspace) WorkingPolicy() (config.Policy, error) {
	layout, _ := w.Repo.Layout()
	if text, absent := ReadRegular(filepath.Join(layout.Top, config.PolicyPath), maxSettings); absent == nil && layout.Top != "" {
		return config.ParsePolicy(config.PolicyPath, []byte(text))
	}
	return w.User.Policy, nil
}

// Differences says where the working copy's policy and lenses are not the ones in force.
func (s *Subject) Differences() (notices []string) {
	layout, _ := s.Repo.Layout()
	if layout.Top == "" {
		return nil
	}
	if own, err := s.WorkingPolicy(); err != nil {
		notices = append(notices, "the working copy's policy will be refused once it is in force: "+err.Error())
	} else if !reflect.DeepEqual([]any{own.Gate, own.Review}, []any{s.Settings.Gate, s.Settings.Review}) {
		notices = append(notices, "the working copy's "+config.PolicyPath+" differs from the policy in force, which comes from "+s.PolicySource())
	}
	var own lenses.Set
	entries, _ := os.ReadDir(filepath.Join(layout.Top, lenses.Dir))
	for _, entry := range entries {
		if role, name := lenses.RoleOf(entry.Name()), lenses.Dir+"/"+entry.Name(); role != "" && entry.Type().IsRegular() {
			text, _ := ReadRegular(filepath.Join(layout.Top, name), lenses.MaxSize)
			var err error
			if own, err = own.With(role, name, text); err != nil {
				notices = append(notices, "the working copy's lenses will be refused once they are in force: "+err.Error())
			}
		}
	}
	from, _ := s.LensFrom()
	if set, err := s.Lenses(from); err == nil && !slices.Equal(own.Hashes(), set.Hashes()) {
		notices = append(notices, "the working copy's "+lenses.Dir+" differs from the lenses in force, which come from "+from.Name+"; try one out with --lens FILE")
	}
	return notices
}

// NeverSend returns the never_send lists of every policy in sight. Only the one in force excuses a file from review,
// but any of them keeps it from models: a leak cannot be taken back.
func (s *Subject) NeverSend() ([][]string, error) {
	base, err := s.Base()
	lists := [][]string{s.Settings.Review.NeverSend, s.User.Review.NeverSend}
	for _, from := range []string{base.Tip, s.Head} {
		policy, _ := s.Policy(Source{ID: from})
		lists = append(lists, policy.Review.NeverSend)
	}
	own, _ := s.WorkingPolicy()
	lists = append(lists, own.Review.NeverSend)
	if err != nil || len(slices.Concat(lists...)) == 0 {
		return lists, err
	}
	moved, err := s.movedOut(Withhold(lists), base.Fork)
	return append(lists, moved), err
}

// movedOut returns a pattern for each withheld file that has moved to where no list reaches.
func (s *Subject) movedOut(withheld Withheld, fork string) (patterns []string, err error) {
	literal := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`)
	for _, from := range slices.Compact([]string{s.From, cmp.Or(fork, s.From)}) {
		renames, err := s.judged().Renames(from)
		if err != nil {
			return nil, err
		}
		for _, r := range renames {
			if withheld.Match(r.From) && !withheld.Match(r.Path) {
				patterns = append(patterns, "/"+literal.Replace(string(r.Path)))
			}
		}
	}
	return patterns, nil
}
