package checkpoint

import (
	"strings"
	"time"

	"gitreview/internal/git"
)

// A save's ref is named by its time, and then by the start of its commit's id.
const (
	savedRefs = "refs/git-review/saved/"
	savedTime = "20060102-150405-"
)

// SavedDays is how long a save is kept at least: as long as git keeps a reflog.
const SavedDays = 90

// Expired is a save whose ref was deleted. Its commit lasts until git gc prunes it.
type Expired struct {
	Ref    string `json:"ref"`
	Commit string `json:"commit"`
}

// expire deletes the saves that are too old. One that the user has renamed is kept, and a failure leaves it for next time.
func expire(repo *git.Repo, now time.Time) (gone []Expired) {
	refs, _ := repo.Refs(savedRefs)
	for _, ref := range refs {
		name := strings.TrimPrefix(ref.Name, savedRefs)
		saved, err := time.Parse(savedTime, strings.TrimSuffix(name, ref.ID[:6]))
		if err == nil && saved.AddDate(0, 0, SavedDays).Before(now) && repo.UpdateRef(ref.Name, "", ref.ID, "review: an old save") == nil {
			gone = append(gone, Expired{ref.Name, ref.ID})
		}
	}
	return gone
}
