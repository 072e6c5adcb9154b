package loop

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"gitreview/backends"
	"gitreview/backends/agent"
	"gitreview/gate"
	"gitreview/internal/board"
	"gitreview/internal/checks"
	"gitreview/internal/fault"
	"gitreview/internal/proc"
	"gitreview/internal/render"
	"gitreview/internal/subject"
)

//go:embed fixer.md
var instructions string

// Brief is what a fixer is given. Its JSON form is what a fixer command reads on stdin.
type Brief struct {
	V            int            `json:"v"`
	Task         string         `json:"task"`
	Round        int            `json:"round"`
	Instructions string         `json:"instructions,omitempty"`
	Findings     []gate.Finding `json:"findings"`
	Rejected     *Rejected      `json:"rejected,omitempty"`
}

// Rejected is the last round's fix, which failed verification and is not in the files.
type Rejected struct {
	Patch   string `json:"patch"`
	Command string `json:"command"`
	Output  string `json:"output"`
}

const fixerRole = "fixer"

// seatFixer returns a board on which the fixer sits alone, so that it has a seat's logins, limits and transcripts.
func (l *loop) seatFixer(ctx context.Context, w *subject.Workspace) (*board.Board, *board.Model, error) {
	b, err := board.New(board.Options{User: w.User, Models: []string{l.Fixer}, Effort: l.Review.Effort, Task: l.Result.Task, Events: l.events(), Mask: checks.Mask})
	if err != nil && !unknownProvider(w, l.Fixer) {
		return nil, nil, fmt.Errorf("--fixer: %w", err)
	}
	if err != nil || len(b.Named()) != 1 || !agent.CanWrite(b.Named()[0].Kind()) {
		return nil, nil, fault.Usage.Errorf("--fixer %s is not one model that can edit files; use claude or codex, or --fixer-command CMD", l.Fixer)
	}
	if _, err := b.Models(ctx); err != nil {
		return nil, nil, fmt.Errorf("--fixer: %w", err)
	}
	return b, b.Named()[0], nil
}

// unknownProvider says whether a model names neither a provider nor an alias. The board's remedy for that lists
// every provider, and few of them can edit.
func unknownProvider(w *subject.Workspace, model string) bool {
	b, err := board.New(board.Options{User: w.User})
	if err != nil || w.User.Aliases[model] != "" {
		return false
	}
	name, _, _ := strings.Cut(model, ":")
	_, err = b.Provider(name)
	return err != nil
}

// fix runs the fixer in a directory.
func (l *loop) fix(ctx context.Context, w *subject.Workspace, dir string, r *Round, findings []gate.Finding) error {
	brief := Brief{V: 1, Task: l.Result.Task, Round: r.N, Findings: findings, Rejected: l.rejected}
	if l.Command != "" {
		brief.Instructions = instructions
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(brief); err != nil {
		return err
	}
	if l.Command == "" {
		return l.askAgent(ctx, w, dir, r, text.String())
	}
	said, err := shell(ctx, l.Command, dir, &text)
	if r.Said = said; err != nil {
		return fault.Undecided.Errorf("the fixer failed (%w), so its edits were not taken; mend --fixer-command and run this again", err)
	}
	return nil
}

func (l *loop) askAgent(ctx context.Context, w *subject.Workspace, dir string, r *Round, prompt string) error {
	b, model, err := l.seatFixer(ctx, w)
	if err != nil {
		return err
	}
	err = b.Fill(ctx, board.Seat{Role: fixerRole, Model: model}, func(ctx context.Context, chair *board.Chair) error {
		reply, err := chair.Ask(ctx, backends.Request{Purpose: "fix", Dir: dir, Access: backends.Edit, System: instructions, Prompt: prompt}, nil)
		r.Said, r.Usage = mask(render.Clip(strings.TrimSpace(reply.Text), maxOutput)), reply.Usage
		return err
	})
	if l.spend(w, b.Spending()); errors.Is(err, board.ErrBudget) {
		return l.overBudget()
	}
	return err
}

// maxOutput is how much is kept of the end of what a command prints.
const maxOutput = 8 << 10

// shell runs a line at the top of a copy, as a seat, and returns the end of its output.
func shell(ctx context.Context, line, dir string, stdin io.Reader) (string, error) {
	var out proc.Tail
	env := proc.Set(proc.SeatEnv(dir), "GIT_CEILING_DIRECTORIES="+filepath.Dir(dir))
	err := proc.Supervise(ctx, proc.Command{Argv: proc.Shell(line), Dir: dir, Env: env, Stdin: stdin, Stdout: &out, Stderr: &out})
	text := mask(out.String()) // before the cut, which could leave half of a credential
	return strings.TrimSpace(strings.ToValidUTF8(text[max(0, len(text)-maxOutput):], "")), err
}

func mask(text string) string { return checks.Mask("", text) }
