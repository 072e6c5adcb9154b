package notes

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"sort"
)

// longList is the number of pages from which writers leave a list's length in a file, to spare readers the search.
const longList = 8

// pages counts the pages of a list, by doubling and then halving from where it last ended.
func (s *Store) pages(k Key) (n int, err error) {
	missing := func(n int) bool {
		found, failed := s.exists(k.page(n))
		if failed != nil {
			err = failed
		}
		return !found
	}
	if missing(0) {
		return 0, err
	}
	if missing(1) {
		return 1, err
	}
	id, _ := s.ID(k)
	if !s.recalled && !missing(longList-1) {
		s.recall()
	}
	if n = max(s.counted[id], 2); missing(n - 1) {
		n = 2
	}
	past := n
	for stride := 1; !missing(past); stride *= 2 {
		n, past = past+1, past+stride
	}
	s.counted[id] = n + sort.Search(past-n, func(i int) bool { return missing(n + i) })
	return s.counted[id], err
}

// countsFile only says where to start looking, so whatever it holds changes no answer.
func (s *Store) countsFile() string {
	dir, _, _ := s.repo.Storage()
	return filepath.Join(dir, "git-review.pages")
}

func (s *Store) recall() {
	var counts map[string]int
	data, _ := os.ReadFile(s.countsFile())
	_ = json.Unmarshal(data, &counts)
	for id, n := range counts {
		s.counted[id] = max(s.counted[id], min(n, Every))
	}
	s.recalled = true
}

// remember runs under the writers' lock.
func (s *Store) remember() {
	if s.recalled {
		counts := maps.Clone(s.counted)
		maps.DeleteFunc(counts, func(_ string, n int) bool { return n < longList })
		data, _ := json.Marshal(counts)
		_ = os.WriteFile(s.countsFile(), data, 0o666)
	}
}

// Every asks for all the pages of a list.
const Every = 1 << 30

// latest returns the records on a list's last pages, and whether there are no others.
func (s *Store) latest(k Key, pages int) (records []Record, whole bool, err error) {
	count, err := s.pages(k)
	for n := max(0, count-pages); n < count && err == nil; n++ {
		var page []Record
		page, err = s.read(k.page(n))
		records = append(records, page...)
	}
	return records, count <= pages, err
}
