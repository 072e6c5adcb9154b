package snapshot

import (
	"crypto/sha256"
	"encoding/binary"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"
)

// seal sums up a directory without reading its files. It is a sum of one hash for each entry, so it can be kept
// up to date as entries come and go. A file's hash includes its change time, which no program can set back.
type seal struct {
	Hash  uint64
	Bytes int64 // an estimate of the space in use
}

const blockSize = 4096

func (s *seal) add(path string, info fs.FileInfo) {
	hash, size := measure(path, info)
	s.Hash, s.Bytes = s.Hash+hash, s.Bytes+size
}

func (s *seal) subtract(path string, info fs.FileInfo) {
	hash, size := measure(path, info)
	s.Hash, s.Bytes = s.Hash-hash, s.Bytes-size
}

func measure(path string, info fs.FileInfo) (hash uint64, size int64) {
	facts := [4]int64{int64(info.Mode())}
	if !info.IsDir() {
		size = info.Size()
		facts = [4]int64{int64(info.Mode()), size, info.ModTime().UnixNano(), changeTime(info)}
	}
	text := make([]byte, 0, 256)
	for _, fact := range facts {
		text = binary.LittleEndian.AppendUint64(text, uint64(fact))
	}
	sum := sha256.Sum256(append(text, path...))
	return binary.LittleEndian.Uint64(sum[:]), size + blockSize
}

// scan returns the seal of a directory as it is now. It costs one lstat for each entry, spread over the processors.
func scan(root string) (seal, error) {
	var (
		total   seal
		mu      sync.Mutex
		workers errgroup.Group
		visit   func(prefix string) error
	)
	workers.SetLimit(runtime.GOMAXPROCS(0))
	visit = func(prefix string) error {
		entries, err := list(filepath.Join(root, prefix))
		if err != nil {
			return err
		}
		var part seal
		for _, info := range entries {
			name := prefix + info.Name()
			part.add(name, info)
			if info.IsDir() && !workers.TryGo(func() error { return visit(name + "/") }) {
				if err := visit(name + "/"); err != nil {
					return err
				}
			}
		}
		mu.Lock()
		defer mu.Unlock()
		total.Hash, total.Bytes = total.Hash+part.Hash, total.Bytes+part.Bytes
		return nil
	}
	workers.Go(func() error { return visit("") })
	err := workers.Wait()
	return total, err
}

// matches says whether a directory is as it was when it was sealed.
func (s seal) matches(root string) bool {
	found, err := scan(root)
	return err == nil && found == s
}

// list describes a folder's entries, in no order and without following links.
func list(dir string) ([]fs.FileInfo, error) {
	f, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return f.Readdir(-1)
}
