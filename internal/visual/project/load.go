package project

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gitreview/internal/fault"
	"gitreview/internal/git"
	"gitreview/internal/subject"
)

const (
	maxFile     = 1 << 20
	maxFiles    = 200
	workingCopy = "the working copy"
)

// Check is one version of a check.
type Check struct {
	Name   string
	Source string // where this version is from
	Rules
	Broken error // why it cannot be used

	scripts map[string]string // with a command: every file of Dir that is no check, by its path from the top
}

// ID identifies all that the check holds: its rules, and with a command, every byte that this is given.
func (c *Check) ID() string {
	sum := sha256.New()
	sum.Write([]byte("git-review visual check 1\n"))
	_ = json.NewEncoder(sum).Encode(c.Rules) // a hash takes any write
	for _, name := range c.Scripts() {
		_, _ = fmt.Fprintf(sum, "%q %d\n%s", name, len(c.scripts[name]), c.scripts[name])
	}
	return hex.EncodeToString(sum.Sum(nil))
}

// Scripts lists the files that the command is given.
func (c *Check) Scripts() []string { return slices.Sorted(maps.Keys(c.scripts)) }

// folder is Dir as one source has it.
type folder struct {
	source string
	files  map[string]string
	unfit  map[string]error // links, and files that are too large
}

// Load returns the checks of these names, or all if none is given. A check that differs between the base branch and
// the working copy is there twice, so a change can add to it and cannot take from it. Outside a repository w is nil,
// and dir stands for the top.
func Load(w *subject.Workspace, dir string, names ...string) (checks []*Check, err error) {
	var folders []*folder
	if w != nil {
		layout, err := w.Repo.Layout()
		if err != nil {
			return nil, err
		}
		base, err := baseFolder(w)
		if err != nil {
			return nil, err
		}
		dir, folders = layout.Top, append(folders, base)
	} else if dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	if dir != "" {
		own, err := diskFolder(dir)
		if err != nil {
			return nil, err
		}
		folders = append(folders, own)
	}
	var known []string
	for _, f := range folders {
		for _, c := range f.checks(dir) {
			wanted := len(names) == 0 || slices.ContainsFunc(names, func(name string) bool { return nameOf(name) == c.Name })
			if known = append(known, c.Name); wanted && !slices.ContainsFunc(checks, c.same) {
				checks = append(checks, c)
			}
		}
	}
	for _, name := range names {
		if len(known) == 0 {
			return nil, fault.Usage.Errorf("there is no check %q; write it as %s/%s.toml", name, Dir, nameOf(name))
		} else if !slices.Contains(known, nameOf(name)) {
			return nil, fault.Unknown("check", name, slices.Compact(slices.Sorted(slices.Values(known))))
		}
	}
	return checks, nil
}

func nameOf(file string) string { return strings.TrimSuffix(strings.ToLower(file), ".toml") }

func isCheck(file string) bool {
	return path.Dir(file) == Dir && strings.EqualFold(path.Ext(file), ".toml") && !strings.HasPrefix(path.Base(file), ".")
}

// same overlooks the line endings that a checkout may have converted.
func (c *Check) same(other *Check) bool {
	sameText := func(a, b string) bool {
		return strings.ReplaceAll(a, "\r\n", "\n") == strings.ReplaceAll(b, "\r\n", "\n")
	}
	return c.Name == other.Name && (c.Broken == nil) == (other.Broken == nil) &&
		(&Check{Rules: c.Rules}).ID() == (&Check{Rules: other.Rules}).ID() && maps.EqualFunc(c.scripts, other.scripts, sameText)
}

func (f *folder) checks(top string) (checks []*Check) {
	for _, file := range slices.Sorted(maps.Keys(f.files)) {
		if !isCheck(file) {
			continue
		}
		c := &Check{Name: nameOf(path.Base(file)), Source: f.source, Broken: f.unfit[file]}
		if c.Broken == nil {
			c.Rules, c.Broken = parse(f.label(file), f.files[file])
		}
		if c.Command != nil {
			c.Broken = f.equip(c, top)
		}
		checks = append(checks, c)
	}
	return checks
}

// equip gives a command its scripts. It refuses one that names another of the repository's files, which no trust
// would pin.
func (f *folder) equip(c *Check, top string) error {
	c.scripts = maps.Clone(f.files)
	maps.DeleteFunc(c.scripts, func(file, _ string) bool { return isCheck(file) })
	for _, file := range c.Scripts() {
		if err := f.unfit[file]; err != nil {
			return err
		}
	}
	for _, word := range c.Command {
		file := word
		if !filepath.IsAbs(word) {
			file = filepath.Join(top, word)
		}
		_, pinned := c.scripts[path.Clean(word)]
		relative, _ := filepath.Rel(top, file)
		if info, err := os.Stat(file); err == nil && !info.IsDir() && !pinned && filepath.IsLocal(relative) {
			return fmt.Errorf("its command names %s, which is not among its scripts; put that under %s, and name it from the top of the repository", word, Dir)
		}
	}
	return nil
}

func (f *folder) label(file string) string {
	if f.source == workingCopy {
		return file
	}
	return f.source + ":" + file
}

func (f *folder) add(file string, regular bool, read func() (string, error)) (err error) {
	if f.files[file] = ""; len(f.files) > maxFiles {
		return fault.Usage.Errorf("%s is over the limit of %d files; remove some", f.label(Dir), maxFiles)
	}
	if !regular || !filepath.IsLocal(file) || path.Clean(file) != file {
		f.unfit[file] = fmt.Errorf("%s is not a regular file; replace it with one", f.label(file))
		return nil
	}
	if f.files[file], err = read(); len(f.files[file]) > maxFile {
		f.unfit[file] = fmt.Errorf("%s is over the limit of 1 MiB; shorten it", f.label(file))
	}
	return err
}

func diskFolder(top string) (*folder, error) {
	f := &folder{workingCopy, map[string]string{}, map[string]error{}}
	err := filepath.WalkDir(filepath.Join(top, Dir), func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		file, _ := filepath.Rel(top, name) // it is under top
		return f.add(filepath.ToSlash(file), entry.Type().IsRegular(), func() (string, error) { return subject.ReadRegular(name, maxFile) })
	})
	if errors.Is(err, fs.ErrNotExist) && len(f.files) == 0 {
		return f, nil
	}
	return f, err
}

func baseFolder(w *subject.Workspace) (*folder, error) {
	head, err := w.Head()
	if err != nil {
		return nil, err
	}
	from, err := w.LensSource(head)
	f := &folder{from.Name, map[string]string{}, map[string]error{}}
	if from.ID == "" || err != nil {
		return f, err
	}
	top, err := w.Repo.Entry(from.ID, Dir)
	if top.Mode != git.ModeDir {
		return f, err
	}
	return f, f.walk(w.Repo, Dir, top)
}

func (f *folder) walk(repo *git.Repo, name string, e git.Entry) error {
	if e.Mode != git.ModeDir {
		return f.add(name, e.Regular(), func() (string, error) {
			o, err := repo.ReadAtMost(e.ID, maxFile+1)
			return o.Data, err
		})
	}
	entries, err := repo.Tree(e.ID)
	for child, entry := range entries {
		if err := f.walk(repo, name+"/"+child, entry); err != nil {
			return err
		}
	}
	return err
}
