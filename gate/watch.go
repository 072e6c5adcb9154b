package gate

// Watch keeps the last round's findings in view even if their lines have gone or moved to another file.
func (j *Judge) Watch(ids []string) {
	for _, id := range ids {
		j.watched[id] = true
	}
	j.watchedBy = nil
}

// watchedAt returns the watched findings that have an anchor under a tag, or in the path that a "path" tag names.
func (j *Judge) watchedAt(tag Tag) []string {
	if j.watchedBy == nil {
		j.watchedBy = map[Tag][]string{}
		for id := range j.watched {
			for _, a := range j.dossier(id).Anchors {
				for _, tag := range append(a.Tags(), Tag{"path", string(a.Path)}) {
					j.watchedBy[tag] = append(j.watchedBy[tag], id)
				}
			}
		}
	}
	return j.watchedBy[tag]
}
