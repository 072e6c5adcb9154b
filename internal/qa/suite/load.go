package suite

import (
	"cmp"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gitreview/internal/fault"
)

// Where a project keeps its files, and how large each may be.
const (
	SuitesDir = "docs/tests/suites"
	SetupFile = "docs/tests/qa.toml"

	maxSuite = 1 << 20
	maxSetup = 32 << 10
)

// Source says where to read from. Only Dir is needed.
type Source struct {
	Dir    string
	Setup  string   // in place of SetupFile
	Suites []string // files, directories or patterns, in place of SuitesDir
	Kind   string
}

// Plan is all that a project has written.
type Plan struct {
	Setup
	Cases []Case
	Empty []string // the files with no case
}

// NoCases is in the error of a project that has none.
type NoCases struct{ Kind string }

func (*NoCases) Error() string { return "no suite has a case" }

// Load reads the set-up and every suite.
func Load(from Source) (p Plan, err error) {
	if from.Kind != "" && !slices.Contains(Kinds(), Fold(from.Kind)) {
		return p, fault.Unknown("kind", from.Kind, Kinds())
	}
	setup := cmp.Or(from.Setup, filepath.Join(from.Dir, SetupFile))
	data, err := from.read(setup, maxSetup)
	if err != nil && (from.Setup != "" || !errors.Is(err, fs.ErrNotExist)) {
		return p, err
	}
	if p.Setup, err = ParseSetup(from.name(setup), data, from.Kind); err != nil {
		return p, err
	}
	files, err := from.files()
	if err != nil {
		return p, err
	}
	unsaid := p.Kind == ""
	p.Kind = cmp.Or(p.Kind, Backend)
	for _, file := range files {
		if data, err = from.read(file, maxSuite); err == nil && unsaid {
			err = needsNoKind(from.name(file), data, from.name(setup))
		}
		if err != nil {
			return p, err
		}
		cases, err := Parse(from.name(file), data, p.Kind)
		if err != nil {
			return p, err
		}
		if p.Cases = append(p.Cases, cases...); len(cases) == 0 {
			p.Empty = append(p.Empty, from.name(file))
		}
	}
	if len(p.Cases) == 0 {
		return p, fault.Usage.Errorf(`%w; write "## Case: TITLE" blocks in %s`, &NoCases{p.Kind}, filepath.Join(from.Dir, SuitesDir, "NAME.md"))
	}
	return p, p.checkAddresses()
}

// checkAddresses keeps every Goto on the system under test.
func (p Plan) checkAddresses() error {
	base, _ := url.Parse(p.Web.BaseURL)
	for _, c := range p.Cases {
		for _, s := range c.Steps {
			if u, _ := url.Parse(s.Arg); s.Verb == Goto && (u.Host != "" || u.Scheme != "") && !strings.EqualFold(u.Host, base.Host) {
				return errorAt(c.Suite, s.Line, `%s is not on the host and port of base_url; write "Goto: /PATH"`, s.Arg)
			}
		}
	}
	return nil
}

// files lists the suites, each once.
func (from Source) files() (files []string, err error) {
	if len(from.Suites) == 0 {
		return markdownIn(filepath.Join(from.Dir, SuitesDir))
	}
	for _, given := range from.Suites {
		found := match(given)
		if len(found) == 0 {
			found = match(filepath.Join(from.Dir, given))
		}
		if len(found) == 0 {
			return nil, fault.Usage.Errorf("no suite matches %s; name a Markdown file, a directory or a pattern", given)
		}
		for _, file := range found {
			within := []string{file}
			if info, err := os.Stat(file); err == nil && info.IsDir() {
				if within, err = markdownIn(file); err != nil {
					return nil, err
				}
			}
			for _, file := range within {
				if file = filepath.Clean(file); !slices.Contains(files, file) {
					files = append(files, file)
				}
			}
		}
	}
	return files, nil
}

func match(pattern string) []string {
	if _, err := os.Lstat(pattern); err == nil {
		return []string{pattern}
	}
	found, _ := filepath.Glob(pattern)
	return found
}

// IsMarkdown says whether a file is named as a suite is.
func IsMarkdown(name string) bool {
	return slices.Contains([]string{".md", ".markdown"}, strings.ToLower(filepath.Ext(name)))
}

// markdownIn lists the Markdown files in and below a directory, but for hidden ones, which editors leave.
func markdownIn(dir string) (files []string, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fault.Usage.Errorf("%w; make it a readable directory", err)
	}
	for _, e := range entries {
		switch name := filepath.Join(dir, e.Name()); {
		case strings.HasPrefix(e.Name(), "."):
		case e.IsDir():
			below, err := markdownIn(name)
			if err != nil {
				return nil, err
			}
			files = append(files, below...)
		case IsMarkdown(name):
			files = append(files, name)
		}
	}
	return files, nil
}

// name returns how reports name a file: from the project's directory, or by itself if it lies elsewhere.
func (from Source) name(file string) string {
	dir, _ := filepath.Abs(from.Dir)
	file, _ = filepath.Abs(file)
	if rel, err := filepath.Rel(dir, file); err == nil && filepath.IsLocal(rel) {
		return filepath.ToSlash(rel)
	}
	return filepath.Base(file)
}

func (from Source) read(file string, limit int64) (data []byte, err error) {
	info, err := os.Stat(file)
	switch {
	case err != nil:
	case !info.Mode().IsRegular():
		return nil, fault.Usage.Errorf("%s is not a regular file; make it one", from.name(file))
	case info.Size() > limit:
		return nil, fault.Usage.Errorf("%s is over the limit of %d KiB; make it smaller", from.name(file), limit>>10)
	default:
		data, err = os.ReadFile(file)
	}
	if err != nil {
		return nil, fault.Usage.Errorf("%w; make it a readable file", err)
	}
	return data, nil
}
