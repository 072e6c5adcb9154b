// Package eval owns measuring boards on a corpus: running its cases through the review that users get, keeping each
// outcome, and comparing the boards.
package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"gitreview/gate"
	"gitreview/internal/board"
	"gitreview/internal/config"
	"gitreview/internal/eval/corpus"
	"gitreview/internal/fault"
	"gitreview/internal/review"
	"gitreview/lenses"
)

// Board is one way to review. Its id changes with whatever could change its answers, so that results never mix.
type Board struct {
	ID    string        `json:"id"`
	Name  string        `json:"name"`
	Seats []gate.Source `json:"seats"`

	req review.Request
}

// WithBoard returns a request with the models and preset of a text such as "a,b", "a,b@heavy" or "@heavy".
func WithBoard(req review.Request, text string) (review.Request, error) {
	if at := strings.LastIndexByte(text, '@'); at >= 0 && slices.Contains(config.Presets, text[at+1:]) {
		text, req.Preset = text[:at], text[at+1:]
	} else if at == 0 || strings.Trim(text, ", ") == "" {
		return req, fault.Usage.Errorf("--board %q names no board; write MODEL[,MODEL][@PRESET], where a preset is %s", text, strings.Join(config.Presets, ", "))
	}
	if text != "" {
		req.Models = strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ' ' })
	}
	return req, nil
}

// seat finds who would sit for a request. It spends nothing.
func seat(ctx context.Context, user *config.User, req review.Request) (*Board, error) {
	table, err := board.New(board.Options{User: user, Models: req.Models, Effort: req.Effort, Preset: req.Preset, Pool: req.Pool})
	if err != nil {
		return nil, err
	}
	roles := req.Roles
	if len(roles) == 0 {
		roles = table.Roles()
	}
	seating, err := table.Seating(ctx, roles, 1)
	if err != nil {
		return nil, err
	}
	b, models := &Board{req: req}, []string{}
	identity := []any{cmp.Or(req.Validate, "blockers"), req.ChunkTokens, user.Language, user.Policy, lenses.Validation{}.Prompt()}
	describe := func(m *board.Model) {
		provider := user.Providers[m.Provider]
		identity = append(identity, m.Name, m.ID, m.ContextTokens, provider.Kind, provider.BaseURL, provider.Command)
	}
	for _, s := range seating.Seats {
		describe(s.Model)
		identity = append(identity, s.Role, s.Effort, lenses.Review{Role: s.Role, Text: lenses.Set{}.Text(s.Role)}.Prompt())
		if b.Seats = append(b.Seats, gate.Source{Model: s.Model.Name, Role: s.Role}); !slices.Contains(models, s.Model.Name) {
			models = append(models, s.Model.Name)
		}
	}
	for _, m := range seating.Reserve {
		describe(m)
	}
	b.ID, b.Name = corpus.Digest(identity), strings.Join(models, ",")+"@"+seating.Preset+options(req)
	return b, nil
}

// options spells the flags that set a board apart from others of the same models.
func options(req review.Request) (text string) {
	for _, flag := range [][2]any{
		{"role", strings.Join(req.Roles, ",")}, {"pool", req.Pool}, {"effort", strings.Join(req.Effort, ",")}, {"validate", req.Validate}, {"chunk-tokens", req.ChunkTokens},
	} {
		if flag[1] != "" && flag[1] != 0 {
			text += fmt.Sprintf(" --%s %v", flag[0], flag[1])
		}
	}
	return text
}

const boardsFile = "boards.json"

// load reads a file of the corpus's folder. One that is not there leaves the value as it is.
func load(c *corpus.Corpus, name string, into any) error {
	file := filepath.Join(c.Dir, name)
	if err := config.ReadStored(file, into); errors.Is(err, config.ErrNewer) {
		return fmt.Errorf("cannot read %s: %w; upgrade this one", file, err)
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot read %s: %w; restore it, or delete it and run git review eval run", file, err)
	}
	return nil
}

// roster is the file of the boards that have run on a corpus.
type roster struct {
	V      int      `json:"v"`
	Boards []*Board `json:"boards"`
}

func knownBoards(c *corpus.Corpus) ([]*Board, error) {
	var r roster
	err := load(c, boardsFile, &r)
	return r.Boards, err
}
