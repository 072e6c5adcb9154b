// Package share owns the exchange of notes with a remote: what may come in, and what may leave.
//
// The local notes and the remote's have separate histories. Records are copied between them, so no commit that
// holds a private record is ever an ancestor of one that is pushed.
package share

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"gitreview/gate"
	"gitreview/internal/checks"
	"gitreview/internal/fault"
	"gitreview/internal/git"
	"gitreview/internal/proc"
	"gitreview/internal/subject"
	"gitreview/notes"
)

// Request is a sync as the user asked for it.
type Request struct {
	Remote    string // empty for where git push would go
	FetchOnly bool
	All       bool // push every record
	DryRun    bool
	Prompt    bool // a person is there to give credentials
}

// Result is what a sync moved, or would.
type Result struct {
	V         int    `json:"v"`
	Remote    string `json:"remote"`
	Fetched   int    `json:"fetched"` // records
	Pushed    int    `json:"pushed"`
	Held      int    `json:"held"` // files that have records about work that the remote lacks
	FetchOnly bool   `json:"fetch_only"`
	DryRun    bool   `json:"dry_run"`
	Attempts  int    `json:"attempts"` // at pushing
	// About lists the files that the pushed records are about, and Findings their ids; neither is filled in for All.
	About    []gate.Path `json:"files"`
	Findings []string    `json:"findings"`
}

// Exchange is a sync under way. One runs at a time for each repository and remote.
type Exchange struct {
	*subject.Workspace
	Result Result

	req     Request
	remote  *git.Remote
	listing git.Listing
	theirs  string // the tip of the remote's notes
	memo    *memo
	unlock  func()
}

// Sync fetches the remote's notes and pushes ours.
func Sync(ctx context.Context, w *subject.Workspace, req Request) (*Result, error) {
	x, err := Fetch(ctx, w, req)
	if err != nil {
		return nil, err
	}
	defer x.Close()
	if !req.FetchOnly {
		err = x.Push(ctx, nil)
	}
	return &x.Result, err
}

// Fetch begins an exchange by taking in the remote's records. The caller must close it.
func Fetch(ctx context.Context, w *subject.Workspace, req Request) (*Exchange, error) {
	if req.FetchOnly && req.All {
		return nil, fault.Usage.Errorf("--all is about what is pushed, and --fetch-only pushes nothing; give one")
	}
	remote, err := w.Repo.Remote(req.Remote)
	if err != nil {
		return nil, err
	}
	remote.Prompt = req.Prompt
	x := &Exchange{Workspace: w, req: req, remote: remote}
	x.Result = Result{V: 1, Remote: checks.Mask("", remote.Name), FetchOnly: req.FetchOnly, DryRun: req.DryRun, About: []gate.Path{}, Findings: []string{}}
	if err := x.recall(ctx); err != nil {
		return nil, err
	}
	if err := x.fetch(ctx); err != nil {
		x.unlock()
		return nil, err
	}
	return x, nil
}

// Knows says whether the remote's notes hold a finding. It may be asked after Close.
func (x *Exchange) Knows(finding string) bool {
	d, _ := notes.At(x.Repo, x.theirs, "").Dossier(finding)
	return len(d.Raises) > 0
}

// Close ends the exchange.
func (x *Exchange) Close() {
	if !x.req.DryRun {
		x.memo.save()
	}
	x.unlock()
}

const (
	maxRaces    = 50 // in each, some other clone gets its records in
	maxRefusals = 3  // in a row, with no such winner: a lock that is held only briefly looks the same
)

// Push sends the records about the commits that the remote has, or is being sent: those are by the name of their ref.
func (x *Exchange) Push(ctx context.Context, sending map[string]string) error {
	for refusals := 0; ; {
		x.Result.Attempts++
		err := x.push(ctx, sending)
		if !errors.Is(err, git.ErrRejected) {
			return err
		}
		if err := proc.Sleep(ctx, rand.N(50*time.Millisecond<<min(x.Result.Attempts, 6))); err != nil {
			return err
		}
		before := x.theirs
		if err := x.fetch(ctx); err != nil {
			return err
		}
		if refusals++; x.theirs != before {
			refusals = 0
		}
		switch {
		case refusals == maxRefusals:
			return fmt.Errorf("the notes were %w; the local records are whole, so get leave to push %s to %s, and run git review sync again", err, notes.Ref, x.Result.Remote)
		case x.Result.Attempts == maxRaces:
			return fmt.Errorf("others pushed notes to %s first, %d times; the local records are whole, so run git review sync again", x.Result.Remote, maxRaces)
		}
	}
}

// outgoingRef holds the commit that is being pushed.
func (x *Exchange) outgoingRef() string { return "refs/git-review/outgoing/" + x.memo.name }

// push builds one commit on the remote's tip, and offers it.
func (x *Exchange) push(ctx context.Context, sending map[string]string) error {
	local, err := x.Repo.Lookup(notes.Ref)
	if local == "" {
		return err
	}
	outgoing := x.outgoingRef()
	next, there := *x.memo, notes.At(x.Repo, x.theirs, outgoing)
	var fill func(*notes.Batch) error
	if x.req.All {
		fill, err = x.everything(local, &next)
	} else {
		fill, err = x.published(local, there, sending, &next)
	}
	if err != nil {
		return err
	}
	if x.req.DryRun {
		there = there.Trial()
	} else if left, _ := x.Repo.Lookup(outgoing); left != "" { // by a sync that was killed
		err = x.Repo.SetRef(outgoing, "")
	}
	err = cmp.Or(err, there.Write("Share review records", func(b *notes.Batch) error {
		err := fill(b)
		x.Result.Pushed = b.Added()
		return err
	}))
	if x.Result.Held = len(next.Held); err != nil || x.req.DryRun {
		return err
	}
	if x.Result.Pushed > 0 {
		defer x.Repo.SetRef(outgoing, "") //nolint:errcheck // the next sync does it otherwise
		next.Theirs, _ = there.Tip()
		if err := x.remote.Push(ctx, next.Theirs, notes.Ref); errors.Is(err, git.ErrRejected) {
			return err
		} else if err != nil {
			return x.unreachable(ctx, err)
		}
		if err := x.Repo.SetRef(x.sideRef(), next.Theirs); err != nil {
			return err
		}
	}
	next.Ours = local
	*x.memo = next
	return nil
}

func (x *Exchange) unreachable(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return err
	}
	return fmt.Errorf("cannot sync with %s: %w; check the network, your credentials and the free disk space, and run git review sync again", x.Result.Remote, err)
}

// everything returns what copies all the records that the remote lacks.
func (x *Exchange) everything(local string, next *memo) (func(*notes.Batch) error, error) {
	changed, _, err := x.changed(cmp.Or(next.AllUpTo, x.theirs), local)
	if err != nil {
		return nil, err
	}
	next.AllUpTo, next.Examined, next.Held = local, local, nil
	return func(b *notes.Batch) error {
		for _, n := range changed {
			if i := slices.IndexFunc(n.Records, damaged); i >= 0 {
				return n.Records[i].Err
			}
		}
		b.Union(changed, false)
		return nil
	}, nil
}

func damaged(r notes.Record) bool { return r.Err != nil && !errors.Is(r.Err, notes.ErrNewer) }
