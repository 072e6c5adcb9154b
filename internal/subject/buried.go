package subject

import (
	"gitreview/gate"
	"gitreview/internal/git"
	"gitreview/internal/render"
)

// Buried returns the credentials, open or dismissed, that a commit's files added and that the change's tree no longer
// has. A push would ship them all the same.
func (s *Subject) Buried(c git.Commit, files []gate.Step) []gate.Finding {
	if len(c.Parents) > 1 { // against its first parent, a merge adds all of the other side
		return nil
	}
	findings := s.Judge.Buried(files)
	for i := range findings {
		f := &findings[i]
		f.Title += ", in commit " + render.Short(c.ID)
		f.Body = "It is gone from the file, but that commit still holds it, and a push would ship it in the history."
		f.Fix = "Revoke it, and squash or rewrite the commits so that none holds it."
	}
	return findings
}
