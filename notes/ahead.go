package notes

import "gitreview/gate"

// manyFiles is the number of files from which reading ahead pays.
const manyFiles = 8

// Expect reads ahead what deciding on these files is sure to need, one level of the tree at a time.
func (s *Store) Expect(files []gate.Step) {
	if len(files) < manyFiles || s.load() != nil || s.tip == "" {
		return
	}
	type search struct{ tree, rest string }
	var searches []search
	for _, f := range files {
		for _, k := range []Key{stepKey(f), pathKey(f.Path), tagKey(gate.Tag{Kind: "blob", Value: f.New.ID()})} {
			id, _ := s.ID(k)
			searches = append(searches, search{s.tip, id})
		}
	}
	for len(searches) > 0 {
		var ids []string
		var deeper []search
		for _, at := range searches {
			if blob, _, _ := s.repo.Child(at.tree, at.rest); blob != "" && s.byBlob[blob] == nil {
				ids = append(ids, blob)
			}
			if tree, _, _ := s.repo.Child(at.tree, at.rest[:2]); tree != "" && len(at.rest) > 2 {
				ids, deeper = append(ids, tree), append(deeper, search{tree, at.rest[2:]})
			}
		}
		s.repo.Expect(ids)
		searches = deeper
	}
}
