package notes

import (
	"slices"
	"testing"

	"gitreview/internal/git"
	"gitreview/internal/gittest"
)

func TestConcurrentRemarks(t *testing.T) {
	repo := git.At(gittest.New(t).Dir)
	defer repo.Close()
	s, ticket := Open(repo).Trial(), Ticket{Task: "T-1", URL: "https://example.com/1"}
	b := &Batch{Store: s}
	check := func(vote string, urls ...string) {
		t.Helper()
		gotVote, _ := s.Vote("f")
		if gotURLs, err := s.Tickets(ticket); gotVote != vote || !slices.Equal(gotURLs, urls) || err != nil || b.err != nil {
			t.Errorf("got %s and %v, want %s and %v (%v, %v)", gotVote, gotURLs, vote, urls, err, b.err)
		}
	}
	removal := ticket
	removal.Removed, removal.Time = true, "2999"
	b.Ticket(ticket)
	b.Ticket(removal)
	b.Vote(Vote{Finding: "f", Value: NotUseful, Remark: Remark{Time: "2999"}})
	check(NotUseful)

	// Another clone, with an earlier clock, had seen none of that.
	ticket.By = "other"
	b.add("ticket", ticket, ticket.Key())
	b.add("vote", Vote{Finding: "f", Value: Useful}, findingKey("f"))
	check(Useful, ticket.URL)

	b.Ticket(removal)
	b.Vote(Vote{Finding: "f", Value: NoVote})
	check(NoVote)
}
