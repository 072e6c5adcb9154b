package picture

import (
	"gitreview/internal/fault"
	"gitreview/internal/proc"
)

// Set is the images that a user attached to a request, as private copies that fit any provider.
type Set struct {
	Files  []string // named by their content
	Hashes []string // of each image, shortened

	dir    string
	remove func()
}

// Add loads and copies images. The set must be closed even after an error.
func (s *Set) Add(names ...string) error {
	for _, name := range names {
		m, err := Load(name)
		if err == nil && s.dir == "" {
			s.dir, s.remove, err = proc.TempDir("images")
		}
		if err != nil {
			return err
		}
		hash := m.Hash[:16]
		files, err := m.Export(s.dir, "image-"+hash)
		if err != nil {
			return err
		}
		if s.Files, s.Hashes = append(s.Files, files...), append(s.Hashes, hash); len(s.Files) > maxSent {
			return fault.Usage.Errorf("that is over the limit of %d images, in which a long one counts as several; give fewer", maxSent)
		}
	}
	return nil
}

// Close removes the copies.
func (s *Set) Close() {
	if s.remove != nil {
		s.remove()
	}
}
