// Package review owns one review: what each seat has yet to see, asking for it, and recording what comes back.
package review

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"

	"gitreview/gate"
	"gitreview/internal/board"
	"gitreview/internal/checks"
	"gitreview/internal/config"
	"gitreview/internal/fault"
	"gitreview/internal/live"
	"gitreview/internal/spool"
	"gitreview/internal/subject"
	"gitreview/lenses"
	"gitreview/notes"
)

// Request is a review as the user asked for it.
type Request struct {
	Scope subject.Scope

	Models []string
	Roles  []string // exactly these, whatever the policy needs
	Effort []string
	Preset string
	Pool   int

	Prompt      string // added instructions
	Intent      string // the task's text, in place of the commit messages
	Lens        string // a file to try out
	Images      []string
	ChunkTokens int
	Validate    string // one of Validations; empty for blockers

	Fresh     bool
	DryRun    bool
	Offline   bool
	PreCommit bool
	IfNeeded  bool // send only the files that the policy is not yet content with

	// Events is told of progress, from several goroutines. Output gets what the repository's hook prints.
	// Confirm is asked about a run that is over max_tokens. Each may be nil.
	Events  func(board.Event)
	Output  io.Writer
	Confirm func(tokens int64) bool
}

// Validations lists which new findings can be put to a second model.
var Validations = []string{"blockers", "all", "none"}

// ErrEmpty is in the error for a scope with nothing in it.
var ErrEmpty = errors.New("nothing to review")

// run is the state of one review. Only its own goroutine touches the judge and the notes.
type run struct {
	*subject.Subject
	req    Request
	board  *board.Board
	live   *live.Recorder
	lenses lenses.Set
	roles  []string
	report *Report
	images gallery

	branch      gate.Branch
	sighting    gate.Sighting
	previous    notes.Iteration
	before      gate.Verdict
	withheld    subject.Withheld
	jobs        []*job
	spool       spool.Spool // the items' diffs
	ledger      *ledger
	validated   map[string]bool
	maskedLines map[gate.State][]string
	manifest    notes.Key
	dir         string // the snapshot
	credited    map[shownTo]int
	ruleTexts   map[string]string
	partial     bool   // the user chose a board that cannot meet the policy
	uncounted   string // why the user's records earn nothing here
}

// Run reviews a scope. An error means that there is no report; otherwise Report.Err gives the outcome.
func Run(ctx context.Context, w *subject.Workspace, req Request) (*Report, error) {
	s, err := Select(ctx, w, req)
	if err != nil {
		return nil, err
	}
	return Of(ctx, s, req)
}

// Select fixes the change that a request is about, after the repository's formatters if it asks for them.
func Select(ctx context.Context, w *subject.Workspace, req Request) (*subject.Subject, error) {
	if req.PreCommit && req.Scope.Kind != subject.Staged {
		return nil, fault.Usage.Errorf("--pre-commit formats what is staged; use it with --staged or checkpoint")
	}
	if (req.PreCommit || w.User.PreCommit) && req.Scope.Kind == subject.Staged && req.Scope.Proposed == "" && !req.DryRun {
		if err := w.Format(ctx, req.Scope.Paths, req.Output); err != nil {
			return nil, err
		}
	}
	return w.Select(req.Scope)
}

// Of reviews a change that is already fixed.
func Of(ctx context.Context, s *subject.Subject, req Request) (*Report, error) {
	r := newRun(s, req)
	r.spool.Room = 4 << 20
	defer r.spool.Close()
	defer r.images.Close()
	if err := r.prepare(); err != nil {
		return nil, err
	}
	done, err := r.takeTurn(ctx)
	if err != nil {
		return nil, err
	}
	defer done()
	defer r.live.End()
	if err := r.assess(); err != nil {
		return nil, err
	}
	if req.Offline || r.holdsCredential() {
		return r.checksOnly()
	}
	switch err := r.plan(ctx); {
	case errors.Is(err, board.ErrNoModel) || errors.Is(err, errTooFew):
		r.report.Errors = append(r.report.Errors, err.Error())
		return r.checksOnly()
	case err != nil:
		return nil, err
	case req.DryRun:
		return r.dryRun()
	}
	if err := r.owed(ctx); err != nil {
		return nil, err
	}
	if len(r.jobs)+len(r.ledger.candidates) > 0 {
		if err := r.ask(ctx); err != nil {
			return nil, err
		}
	}
	r.confirmSeen()
	return r.conclude()
}

func newRun(s *subject.Subject, req Request) *run {
	return &run{Subject: s, req: req, manifest: s.Manifest(), ruleTexts: map[string]string{}, credited: map[shownTo]int{}, maskedLines: map[gate.State][]string{}, validated: map[string]bool{}}
}

func (r *run) holdsCredential() bool { return len(r.before.Credentials()) > 0 }

// prepare checks all that the user gave, before anything is read in bulk or spent.
func (r *run) prepare() (err error) {
	req := r.req
	if req.Validate != "" && !slices.Contains(Validations, req.Validate) {
		return fault.Unknown("--validate value", req.Validate, Validations)
	}
	if req.Offline && len(req.Images) > 0 {
		return fault.Usage.Errorf("with --offline no seat would see the image; judge it with git review visual --offline IMAGE")
	}
	if req.ChunkTokens != 0 && req.ChunkTokens < config.MinChunkTokens {
		return fault.Usage.Errorf("--chunk-tokens is %d; make it %d or more", req.ChunkTokens, config.MinChunkTokens)
	}
	if r.report, err = newReport(r.Subject); err != nil {
		return err
	}
	r.live = live.New(r.Repo, r.report.Task, r.Label)
	r.board, err = board.New(board.Options{
		User: r.User, Models: req.Models, Effort: req.Effort, Preset: req.Preset, Pool: req.Pool,
		Task: r.report.Task, Events: r.live.Tee(req.Events), Mask: checks.Mask,
	})
	if err != nil {
		return err
	}
	if r.lenses, err = r.LensSet(); err != nil {
		return err
	}
	if r.roles = r.board.Roles(); len(req.Roles) > 0 {
		r.roles = distinct(req.Roles)
	}
	if req.Lens != "" {
		if err := r.tryLens(); err != nil {
			return err
		}
	}
	return cmp.Or(r.lenses.Check(r.roles...), r.checkSize(), r.images.Add(req.Images...))
}

func distinct(names []string) (list []string) {
	for _, name := range names {
		if !slices.Contains(list, name) {
			list = append(list, name)
		}
	}
	return list
}

// assess finds where the change stands before any seat is asked.
func (r *run) assess() (err error) {
	if r.branch, err = r.Branch(); err != nil {
		return err
	}
	if r.sighting, err = r.Sighting(); err != nil {
		return err
	}
	task, err := r.Notes.Task(r.report.Task, 1)
	if err != nil {
		return err
	}
	r.previous, _ = task.Last()
	if r.previous.Branch == r.branch.Name {
		r.Judge.Watch(r.previous.Open)
		if r.previous.Diff == r.report.Diff {
			r.Judge.Watch(r.previous.Fixed)
		}
	}
	if err := r.comparePolicy(); err != nil {
		return err
	}
	r.Question.Search = gate.Everywhere
	for _, f := range r.files() {
		if r.Judge.Skip(f) == "" {
			r.Judge.Retrace(r.Question, f)
		}
	}
	r.before, err = r.Judge.Decide(r.Question)
	if !r.req.Offline && !r.req.DryRun && !r.again() {
		if former := r.Former(r.before.In(gate.Missing)); former != nil && former.KeepSpans() == nil { // it can only save calls
			r.Judge.Refresh()
			r.before, err = r.Judge.Decide(r.Question)
		}
	}
	r.ledger = newLedger(r.before.Findings)
	return err
}

func (r *run) files() []gate.Step { return r.Question.Change.Files }

// notice tells the user something that is not a result, at once and in the report.
func (r *run) notice(text string) {
	r.report.Notices = append(r.report.Notices, text)
	if r.req.Events != nil {
		r.req.Events(board.Event{Kind: board.Notice, Text: text})
	}
}
