package spec

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"gitreview/internal/config"
	"gitreview/internal/fault"
	"gitreview/internal/spec/document"
)

// Archive is a spec's comments, as Export writes them and Import reads them.
type Archive struct {
	V        int        `json:"v"`
	Spec     string     `json:"spec"`
	Comments []Archived `json:"comments"`
}

// Archived is a thread with what it takes to find its text again.
type Archived struct {
	Thread
	Anchor *document.Anchor `json:"anchor,omitempty"`
}

// Export returns every comment but the drafts.
func (s *Spec) Export() (Archive, error) {
	r, err := s.load()
	if err != nil {
		return Archive{}, err
	}
	d, _ := s.Document() // without its file, every comment is outdated
	archive := Archive{V: format, Spec: s.Path, Comments: []Archived{}}
	for _, c := range r.Comments {
		if t, _ := c.thread(d); t.Status != Draft {
			archive.Comments = append(archive.Comments, Archived{t, c.Anchor})
		}
	}
	return archive, nil
}

// Imported counts what Import did.
type Imported struct {
	V        int `json:"v"`
	Added    int `json:"added"`
	Outdated int `json:"outdated"` // of those added
	Known    int `json:"known"`
	Replies  int `json:"replies"` // added to comments that were known
}

// Import adds the comments and replies that the spec lacks: all of them, or, if one is invalid, none.
// A comment needs only a body. One with no id gets it from its content, so importing twice adds nothing.
func (s *Spec) Import(from io.Reader) (Imported, error) {
	d, err := s.Document()
	if err != nil {
		return Imported{}, err
	}
	comments, err := readArchive(from, d)
	if err != nil {
		return Imported{}, fault.Usage.Errorf("nothing was imported: %w", err)
	}
	done, outdated := Imported{V: format}, map[*Comment]bool{}
	for _, c := range comments { // searching is too slow to do under the lock
		outdated[c] = c.Anchor != nil && !d.Locate(*c.Anchor).Found()
	}
	err = s.update(func(r *record) error {
		for _, c := range comments {
			r.Batches = max(r.Batches, c.Batch)
			if known := r.find(c.ID); known != nil {
				done.Known++
				done.Replies += known.merge(c.Replies)
				continue
			}
			r.Comments = append(r.Comments, c)
			done.Added++
			if outdated[c] {
				done.Outdated++
			}
		}
		return nil
	})
	return done, err
}

func (c *Comment) merge(replies []Reply) (added int) {
	for _, reply := range replies {
		if !slices.ContainsFunc(c.Replies, func(r Reply) bool { return r.ID == reply.ID }) {
			c.Replies = append(c.Replies, reply)
			added++
		}
	}
	slices.SortStableFunc(c.Replies, func(a, b Reply) int { return a.Created.Compare(b.Created) })
	return added
}

func readArchive(from io.Reader, d *document.Document) (comments []*Comment, err error) {
	data, err := io.ReadAll(io.LimitReader(from, MaxImport+1))
	if err != nil {
		return nil, err
	}
	var archive Archive
	switch err := json.Unmarshal([]byte(config.Text(string(data))), &archive); {
	case len(data) > MaxImport:
		return nil, fmt.Errorf("the file is over the limit of %d MiB; split it", MaxImport>>20)
	case archive.V > format:
		return nil, fmt.Errorf("%w; upgrade this one", config.ErrNewer)
	case err != nil:
		return nil, fmt.Errorf("%w; give JSON as git review spec export writes it", err)
	case archive.Comments == nil:
		return nil, errors.New(`the file has no list of "comments"; give JSON as git review spec export writes it`)
	}
	seen := map[string]string{}
	for i, a := range archive.Comments {
		c, err := a.comment(d)
		if err == nil && cmp.Or(seen[c.ID], c.Body) != c.Body {
			err = fmt.Errorf("another has the id %s; give each its own, or none", c.ID)
		}
		if err != nil {
			return nil, fmt.Errorf("comment %d: %w", i+1, err)
		}
		comments, seen[c.ID] = append(comments, c), c.Body
	}
	return comments, nil
}

func (a Archived) comment(d *document.Document) (*Comment, error) {
	if a.Anchor != nil {
		a.Quote = a.Anchor.Quote
	}
	a.Status, a.Quote = cmp.Or(a.Status, Pending), strings.TrimSpace(a.Quote)
	head, err := Reply{a.ID, a.Author, a.Body, a.Created}.checked(Reviewer, a.Quote, a.LineStart)
	if err != nil {
		return nil, err
	}
	c := &Comment{
		ID: head.ID, Kind: cmp.Or(a.Kind, Remark), Body: head.Body, Author: head.Author, Created: head.Created,
		Unsent: a.Status == Pending, Resolved: a.Status == Resolved, Batch: a.Batch,
	}
	switch statuses := []string{Pending, Submitted, Answered, Resolved}; {
	case !slices.Contains(statuses, a.Status):
		return nil, fault.Unknown("status", a.Status, statuses)
	case a.Batch < 0 || a.Batch > 1<<30:
		return nil, fmt.Errorf("%d is not a batch's number; leave it out", a.Batch)
	case len(a.Quote) > MaxText || a.Anchor != nil && len(a.Anchor.Before)+len(a.Anchor.After) > 1<<10:
		return nil, fmt.Errorf("its quote is over the limit of %d KiB, or its anchor is too large; shorten it", MaxText>>10)
	case a.Quote != "" && a.Anchor != nil:
		c.Anchor = a.Anchor
	case a.Quote != "":
		c.Anchor = new(d.Quote(a.Quote, a.LineStart))
	}
	for i, reply := range a.Replies {
		if reply, err = reply.checked("author", c.ID, i); err != nil {
			return nil, fmt.Errorf("reply %d: %w", i+1, err)
		}
		c.Replies = append(c.Replies, reply)
	}
	return c, checkKind(c.Kind)
}

// checked validates a message and fills in what it lacks. Its id then comes from its body and its place.
func (r Reply) checked(author, place string, position int) (_ Reply, err error) {
	if r.Body, err = checkText(r.Body); err != nil {
		return r, err
	}
	r.ID = cmp.Or(strings.ToLower(r.ID), fmt.Sprintf("%.4x", sha256.Sum256(fmt.Appendf(nil, "%q %q %d", r.Body, place, position))))
	r.Author, r.Created = cmp.Or(r.Author, author), cmp.Or(r.Created, now())
	switch {
	case len(r.ID) > mostName || strings.Trim(r.ID, "abcdefghijklmnopqrstuvwxyz0123456789-_") != "" || r.ID[0] == '-':
		return r, fmt.Errorf("%.80q is not an id; use letters, digits, - and _, or leave it out", r.ID)
	case len(r.Author) > mostName:
		return r, errors.New("its author's name is too long; shorten it")
	}
	return r, nil
}
