// Package spec owns the review of a Markdown file: its comments, and their hand-off in batches to whoever waits for them.
//
// Comments are private files under the state directory, never beside the spec. The server and the commands all write
// them, under one lock, and none keeps them in memory. Package document renders the file and finds each comment's text in it.
package spec

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"gitreview/internal/config"
	"gitreview/internal/fault"
	"gitreview/internal/fspath"
	"gitreview/internal/spec/document"
)

// The stated limits, in bytes.
const (
	MaxSpec   = 2 << 20
	MaxImage  = 20 << 20
	MaxText   = 64 << 10 // of a comment, a reply or a quote
	MaxImport = 32 << 20
)

// versionsKept is how many edits a page may be behind and still have its selection understood.
const versionsKept = 4

// Spec is a Markdown file under review, which need not exist at the moment.
type Spec struct {
	ID   string
	Path string // absolute, with links followed

	mu       sync.Mutex
	source   string
	versions []*document.Document // the newest last
}

func at(path string) *Spec {
	return &Spec{ID: fmt.Sprintf("%.6x", sha256.Sum256([]byte(path))), Path: path}
}

// named returns the spec that a file's name stands for, whether or not it is there.
func named(name string) (*Spec, error) {
	if name == "" {
		return nil, fault.Usage.Errorf("no spec named; give a Markdown file")
	}
	absolute, err := filepath.Abs(name)
	if err != nil {
		return nil, err
	}
	existing := fspath.Existing(absolute)
	return at(filepath.Join(fspath.Resolve("", existing), strings.TrimPrefix(absolute, existing))), nil
}

// Document returns the file as it is now. If it cannot be read, it returns the last version that could, or an empty one, and says why.
func (s *Spec) Document() (*document.Document, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	data, err := s.read(filepath.Base(s.Path), MaxSpec)
	source := config.Text(string(data))
	switch {
	case err != nil:
		err = fault.Usage.Errorf("%w; give a Markdown file", err)
	case strings.Contains(source, "\x00") || !strings.HasPrefix(http.DetectContentType([]byte(" "+source[:min(len(source), 512)])), "text/"):
		err = fault.Usage.Errorf("%s is not text; give a Markdown file", s.Path)
	case len(s.versions) == 0 || source != s.source:
		s.source, s.versions = source, append(s.versions[max(0, len(s.versions)-versionsKept+1):], document.Parse(source))
	}
	if len(s.versions) == 0 {
		return document.Parse(""), err
	}
	return s.versions[len(s.versions)-1], err
}

func (s *Spec) version(version string) *document.Document {
	current, _ := s.Document()
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, d := range append([]*document.Document{current}, s.versions...) {
		if d.Version == version {
			return d
		}
	}
	return nil
}

// read returns a regular file in the spec's folder. No link leads it out of there.
func (s *Spec) read(name string, limit int64) ([]byte, error) {
	shown := filepath.Join(filepath.Dir(s.Path), name)
	root, err := os.OpenRoot(filepath.Dir(s.Path))
	var info fs.FileInfo
	if err == nil {
		defer root.Close()
		info, err = root.Stat(name)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s does not exist", shown)
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, fmt.Errorf("%s is a directory", shown)
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", shown)
	}
	f, err := root.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, limit+1))
	if int64(len(data)) > limit {
		return nil, fmt.Errorf("%s is over the limit of %d MiB", shown, limit>>20)
	}
	return data, err
}

// Image returns a picture, with its media type, if the spec shows it and it lies in the spec's folder.
func (s *Spec) Image(name string) (data []byte, kind string, err error) {
	if d, _ := s.Document(); !slices.Contains(d.Images, name) {
		return nil, "", fmt.Errorf("the spec does not show %s", name)
	}
	if data, err = s.read(filepath.FromSlash(name), MaxImage); err != nil {
		return nil, "", err
	}
	switch kind = http.DetectContentType(data); {
	case strings.HasPrefix(kind, "image/"):
		return data, kind, nil
	case len(data) > 12 && string(data[4:12]) == "ftypavif":
		return data, "image/avif", nil
	case strings.EqualFold(path.Ext(name), ".svg") && strings.Contains(string(data), "<svg"):
		return data, "image/svg+xml", nil
	}
	return nil, "", fmt.Errorf("%s is not an image", name)
}

// ImageStamp changes whenever a picture that a document shows does.
func (s *Spec) ImageStamp(d *document.Document) string {
	sum := sha256.New()
	if root, err := os.OpenRoot(filepath.Dir(s.Path)); err == nil {
		defer root.Close()
		for _, name := range d.Images {
			if info, err := root.Stat(filepath.FromSlash(name)); err == nil {
				fmt.Fprintln(sum, name, info.Size(), info.ModTime().UnixNano())
			}
		}
	}
	return fmt.Sprintf("%.6x", sum.Sum(nil))
}
