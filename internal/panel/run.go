package panel

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"gitreview/gate"
	"gitreview/internal/board"
	"gitreview/internal/checks"
	"gitreview/internal/config"
	"gitreview/internal/render"
	"gitreview/internal/subject"
	"gitreview/notes"
)

// mode is what a stage does about an answer that the session lacks.
type mode int

const (
	reading    mode = iota // it stops
	rehearsing             // it notes the call, and goes on as if the answer ended the panel as soon as can be
	asking
)

// run is one sitting of a panel.
type run struct {
	setup
	req     Request
	user    *config.User
	work    *subject.Workspace // nil outside a repository
	session *session

	board     *board.Board
	deck      []*board.Model
	moderator *board.Model // nil unless the user named one
	snapshot  string
	images    []string

	mode    mode
	result  *Result
	planned []Planned
	refusal error // what the rehearsal found

	mu       sync.Mutex
	notices  []string
	cleanups []func()
}

func (r *run) close() {
	for _, cleanup := range slices.Backward(r.cleanups) {
		cleanup()
	}
	r.session.unlock()
}

// notice tells the user something that is not a result: once, at once, and in the result.
func (r *run) notice(text string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if slices.Contains(r.notices, text) {
		return
	}
	if r.notices = append(r.notices, text); r.req.Events != nil {
		r.req.Events(board.Event{Kind: board.Notice, Text: text})
	}
}

// seatBoard finds the models, and fixes how many sit unless the session has done so.
func (r *run) seatBoard(ctx context.Context) (err error) {
	r.board, err = board.New(board.Options{
		User: r.user, Models: r.Seating.Models, Effort: r.Seating.Effort, Preset: r.Seating.Preset, Pool: r.Seating.Pool,
		Task: r.Task, Events: r.req.Events, Mask: checks.Mask,
	})
	if err != nil {
		return err
	}
	if r.deck, err = r.board.Deck(ctx); err != nil {
		return err
	}
	if r.Seating.Moderator != "" {
		if r.moderator, err = r.board.Guest(ctx, r.Seating.Moderator); err != nil {
			return fmt.Errorf("seat %s: %w", r.Seating.Moderator, err)
		}
	}
	if r.Kind == KindAsk {
		return r.callRoll(ctx)
	}
	if r.Size > 0 {
		return nil
	}
	if r.Size = r.board.Size(); r.Seating.Pool == 0 {
		r.Size = min(r.Size, len(personas))
	}
	if len(r.Seating.Models) > 0 {
		r.Size = max(r.Size, len(r.deck))
	}
	if r.Kind == KindBrainstorm {
		r.Size = max(r.Size, leastPersonas)
	}
	return nil
}

// play runs the panel's script from the top, and returns how far it came.
func (r *run) play(ctx context.Context, m mode) *Result {
	r.mode, r.result = m, r.newResult()
	script := map[string]func(context.Context) bool{KindAsk: r.ask, KindQuorum: r.quorum, KindBrainstorm: r.brainstorm, KindPlan: r.plan}[r.Kind]
	if script(ctx) {
		r.result.Status = Complete
	} else {
		r.result.Verdict = ""
	}
	return r.result
}

func (r *run) newResult() *Result {
	title, _, _ := strings.Cut(strings.TrimLeft(r.Draft, "# "), "\n")
	return &Result{
		V: 1, Summary: Summary{Kind: r.Kind, Topic: cmp.Or(r.Topic, title), Task: r.Task, Status: Incomplete},
		Grounding: r.Ground.Grounding, Seats: []board.SeatReport{}, adversarial: r.Adversarial,
	}
}

// carryOut asks for all that the session lacks, once it is known that this fits and can be afforded.
func (r *run) carryOut(ctx context.Context) (*Result, error) {
	if r.play(ctx, rehearsing); r.refusal != nil {
		return nil, r.refusal
	}
	if r.req.DryRun {
		result := r.newResult()
		result.Status, result.Planned, result.Notices, result.Next = DryRun, r.planned, r.notices, "run it without --dry-run"
		return result, nil
	}
	if err := r.board.Afford(TotalTokens(r.planned), r.req.Confirm); err != nil {
		return nil, err
	}
	if r.work != nil {
		dir, err := subject.Withhold(r.Ground.NeverSend).Snapshot(r.work.Repo, r.Ground.Tree)
		if err != nil {
			return nil, fmt.Errorf("lay out the snapshot: %w", err)
		}
		r.snapshot, r.cleanups = dir.Dir, append(r.cleanups, dir.Close)
	}
	r.open()
	result := r.play(ctx, asking)
	result.Seats = r.board.Reports()
	r.label(result)
	r.conclude(result)
	r.record(result)
	result.Notices = r.notices
	return result, nil
}

// label names a result's session, and the step that may follow.
func (r *run) label(result *Result) {
	if !r.session.saved {
		return
	}
	result.ID, result.Time = r.session.ID, r.session.Time
	switch id := result.ID; {
	case result.Status == Incomplete:
		result.Next = "git review sessions resume " + id + " asks only for what is missing"
		if result.unchaired {
			result.Next += "; add --moderator MODEL to replace " + r.Seating.Moderator
		}
	case result.Verdict == Unapproved:
		result.Next = fmt.Sprintf("mend the plan and give it to --file, or allow more rounds: git review sessions resume %s --max-rounds %d", id, min(r.MaxRounds+5, MaxRounds))
	case result.Verdict == Approved:
		result.Next = "read the plan; no code was written. To save it: git review sessions show " + id + " --plan -o " + freePlanFile(r.req.Dir)
	}
}

// freePlanFile returns a name that no file in a directory has, since -o would replace that file.
func freePlanFile(dir string) string {
	name := "PLAN.md"
	for n := 2; ; n++ {
		if _, err := os.Lstat(filepath.Join(dir, name)); err != nil {
			return name
		}
		name = fmt.Sprintf("PLAN-%d.md", n)
	}
}

func (r *run) blocked(held []gate.Finding) *Result {
	result := r.newResult()
	result.Status, result.Findings, result.Notices, result.Next = Blocked, held, r.notices, "remove the credential"
	if r.work != nil {
		result.Next += "; or, if it is none: git review dismiss " + held[0].ID + " --reason TEXT"
	}
	return result
}

// record files the sitting under its task. The answers are worth more than the record, so a failure is only told.
func (r *run) record(result *Result) {
	if r.work == nil || len(result.Seats) == 0 {
		return
	}
	p := notes.Panel{
		Task: r.Task, Session: r.session.ID, Panel: r.Kind, Time: now(), Diff: r.Ground.Diff,
		Status: result.Status, Verdict: result.Verdict, Models: r.session.models(), Runs: []string{r.board.Run()},
	}
	for _, seat := range result.Seats {
		p.Seats = append(p.Seats, seat.Use())
	}
	err := r.work.Notes.Write("panel: "+r.Kind, func(b *notes.Batch) error {
		b.Panel(p)
		return nil
	})
	if err != nil {
		r.notice("this panel is not in the history of task " + render.Line(r.Task) + ": " + err.Error())
	}
}

func now() string { return time.Now().UTC().Format(notes.TimeFormat) }
