package notes

import (
	"cmp"
	"slices"
)

// Remark is what votes and tickets share. No verdict depends on one, so lines that cannot be read are passed over.
type Remark struct {
	ID         string   `json:"-"`
	By         string   `json:"by"`
	Via        string   `json:"via"`
	Time       string   `json:"time"` // for people; it orders nothing
	Supersedes []string `json:"supersedes,omitempty"`
}

func (r *Remark) remark() *Remark { return r }

// Vote says whether a finding was worth reading.
type Vote struct {
	Finding string `json:"finding"`
	Value   string `json:"value"`
	Remark
}

// The values of a vote.
const (
	Useful    = "useful"
	NotUseful = "not_useful"
	NoVote    = "none" // takes a vote back
)

// Ticket links a task, or else a finding, to a ticket or a pull request.
type Ticket struct {
	Task    string `json:"task,omitempty"`
	Finding string `json:"finding,omitempty"`
	URL     string `json:"url"`
	Removed bool   `json:"removed,omitempty"`
	Remark
}

// Key is where the ticket is filed. A task's own key will not do: a union moves that list's records between pages.
func (t Ticket) Key() Key {
	if t.Finding != "" {
		return findingKey(t.Finding)
	}
	return newKey("tickets", t.Task)
}

// current returns the remarks of a kind that no other supersedes.
func current[T any, P interface {
	*T
	remark() *Remark
}](s *Store, k Key, kind string) ([]T, error) {
	records, err := s.read(k)
	values, _ := decode(byID(records), kind, func(v *T, id string) { P(v).remark().ID = id })
	superseded := map[string]bool{}
	for i := range values {
		for _, id := range P(&values[i]).remark().Supersedes {
			superseded[id] = true
		}
	}
	return slices.DeleteFunc(values, func(v T) bool { return superseded[P(&v).remark().ID] }), err
}

// Vote returns the vote in force on a finding. Between concurrent ones Useful wins, and then NotUseful.
func (s *Store) Vote(finding string) (string, error) {
	votes, err := current[Vote](s, findingKey(finding), "vote")
	for _, value := range []string{Useful, NotUseful} {
		if slices.ContainsFunc(votes, func(v Vote) bool { return v.Value == value }) {
			return value, err
		}
	}
	return NoVote, err
}

// Vote files a vote in place of those before it.
func (b *Batch) Vote(v Vote) {
	votes, err := current[Vote](b.Store, findingKey(v.Finding), "vote")
	for _, earlier := range votes {
		v.Supersedes = append(v.Supersedes, earlier.ID)
	}
	b.err = cmp.Or(b.err, err)
	b.add("vote", v, findingKey(v.Finding))
}

// Tickets returns the URLs linked to a ticket's task or finding, sorted. Between concurrent records, linking wins.
// Anyone may have written them, so they are not to be trusted as links.
func (s *Store) Tickets(of Ticket) (urls []string, err error) {
	tickets, err := current[Ticket](s, of.Key(), "ticket")
	for _, t := range tickets {
		if !t.Removed {
			urls = append(urls, t.URL)
		}
	}
	slices.Sort(urls)
	return slices.Compact(urls), err
}

// Ticket files a link, or its removal, in place of those of the same URL.
func (b *Batch) Ticket(t Ticket) {
	tickets, err := current[Ticket](b.Store, t.Key(), "ticket")
	for _, earlier := range tickets {
		if earlier.URL == t.URL {
			t.Supersedes = append(t.Supersedes, earlier.ID)
		}
	}
	b.err = cmp.Or(b.err, err)
	b.add("ticket", t, t.Key())
}
