package notes

import "strings"

// crowded is the number of entries from which a tree's new notes go one level down.
const crowded = 64

// files returns, by path, what a commit of the pending records must hold.
func (s *Store) files() (map[string]string, error) {
	type fresh struct {
		location
		id, text string
	}
	var started []fresh
	files, beneath := map[string]string{}, map[string]int{} // how many new notes have each start of an id
	for k, records := range s.pending {
		id, err := s.ID(k)
		if err != nil {
			return nil, err
		}
		at, err := s.locate(id)
		if err != nil {
			return nil, err
		}
		if len(at.blobs) > 0 {
			files[at.path] = noteText(s.byBlob[at.blobs[0]]) + noteText(records)
			continue
		}
		// The commit that starts a note holds its key, so that gc never takes the key and "git notes prune" the note.
		if !strings.HasPrefix(string(k), bare) {
			files["keys/"+id] = string(k)
		}
		started = append(started, fresh{at, id, noteText(records)})
		for depth := range maxDepth {
			beneath[id[:2*depth]]++
		}
	}
	for _, note := range started {
		depth := max(0, len(note.sizes)-1)
		for sizes := append(note.sizes, make([]int, maxDepth)...); depth < maxDepth && sizes[depth]+beneath[note.id[:2*depth]] > crowded; {
			depth++
		}
		files[pathAt(note.id, depth)] = note.text
	}
	return files, nil
}

// maxDepth is how far down a writer puts a note: room for a thousand million.
const maxDepth = 3

func noteText(records []Record) string {
	var text strings.Builder
	for _, r := range records {
		text.WriteString(r.Line + "\n")
	}
	return text.String()
}
