package panel

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"gitreview/backends"
	"gitreview/gate"
	"gitreview/internal/board"
	"gitreview/internal/calllog"
	"gitreview/internal/checks"
	"gitreview/internal/fault"
)

// call is one answer that a script wants.
type call struct {
	purpose string // also the name of its prompt, and of its schema if it has one
	role    string
	round   int
	place   int    // its place among the round's seats, and so in the deck
	own     string // the one model that may answer, if it is not for the board to choose
	avoid   string // the id of a model that should answer only if no other can
}

// key names the answer in the session.
func (c call) key() string {
	if c.purpose == KindAsk {
		return "ask-" + gate.Digest(12, c.own)
	}
	return fmt.Sprintf("%s-%d-%d", c.purpose, c.round, c.place+1)
}

// spoken is a pointer to an answer of any stage.
type spoken[T any] interface {
	*T
	voice() *Voice
}

// convene returns the answers to calls, and whether it has them all. Those that the session lacks are asked for side
// by side, and each is saved as it lands. One that is missing says why in its voice.
func convene[T any, P spoken[T]](ctx context.Context, r *run, calls ...call) (answers []T, whole bool) {
	answers = make([]T, len(calls))
	failures, first := make([]error, len(calls)), len(r.planned) == 0
	var asked sync.WaitGroup
	for i, c := range calls {
		into := P(&answers[i])
		if saved, ok := r.session.answer(c.key()); ok {
			failures[i] = json.Unmarshal(saved, into)
			continue
		}
		if *into.voice() = (Voice{Model: c.own, Role: c.role}); r.mode == reading {
			failures[i] = fmt.Errorf("%s has not answered", cmp.Or(c.own, c.role))
			continue
		}
		seat, err := r.seat(ctx, c)
		switch {
		case r.mode == rehearsing && err == nil:
			failures[i] = r.rehearse(c, seat, first, into)
		case r.mode == asking && err == nil:
			asked.Go(func() { failures[i] = r.fill(ctx, c, seat, into) })
		default:
			failures[i] = err
		}
	}
	asked.Wait()
	whole = true
	for i, err := range failures {
		if err != nil {
			r.result.unchaired = calls[i].own != "" && calls[i].purpose != KindAsk
			text := checks.Mask("", err.Error())
			if whole, P(&answers[i]).voice().Error = false, text; !slices.Contains(r.result.Errors, text) {
				r.result.Errors = append(r.result.Errors, text)
			}
		}
	}
	return answers, whole
}

// hear is convene for one call. A missing answer is nil.
func hear[T any, P spoken[T]](ctx context.Context, r *run, c call) *T {
	if answers, whole := convene[T, P](ctx, r, c); whole {
		return &answers[0]
	}
	return nil
}

// seat chooses a call's model: the first from its place in the deck that has not failed in this run, and is not to be avoided.
func (r *run) seat(ctx context.Context, c call) (board.Seat, error) {
	if c.own != "" {
		m, err := r.board.Guest(ctx, c.own)
		return board.Seat{Role: c.role, Model: m, Alone: true}, err
	}
	reports, at := r.board.Reports(), c.place%len(r.deck)
	drawbacks := func(m *board.Model) (rank int) {
		if slices.ContainsFunc(reports, func(s board.SeatReport) bool { return s.Model == m.Name && s.Failure != "" }) {
			rank += 2
		}
		if m.ID == c.avoid {
			rank++
		}
		return rank
	}
	m := slices.MinFunc(slices.Concat(r.deck[at:], r.deck[:at]), func(x, y *board.Model) int { return drawbacks(x) - drawbacks(y) })
	return board.Seat{Role: c.role, Model: m, Avoid: []string{c.avoid}}, nil
}

// fill gets one answer from the board, and saves it.
func (r *run) fill(ctx context.Context, c call, seat board.Seat, into interface{ voice() *Voice }) error {
	err := r.board.Fill(ctx, seat, func(ctx context.Context, chair *board.Chair) error {
		m, began, voice := chair.Model, time.Now(), into.voice()
		*voice = Voice{Model: m.Name, Role: c.role}
		req := r.request(c, m)
		if size := sizeOf(req); size > m.Room(gate.MaxText) {
			return backends.TooLong.Failf("%s", tooLarge(size, m))
		}
		var answer []byte
		reply, err := chair.Ask(ctx, req, func(text string) (err error) {
			answer, err = accept(req.Schema, text)
			return err
		})
		if err != nil {
			return err
		}
		voice.ModelID, voice.Seconds, voice.Usage, voice.Blind = m.ID, calllog.Seconds(time.Since(began)), reply.Usage, r.blind(m)
		if err := json.Unmarshal(answer, into); err != nil {
			return err
		}
		if citing, ok := into.(interface{ check(*run) }); ok {
			citing.check(r)
		}
		r.keep(c.key(), into) // before the board says that the seat has answered
		return nil
	})
	if unfilled, ok := errors.AsType[*board.Unfilled](err); ok && seat.Alone {
		return errors.New(unfilled.Models[0].String())
	}
	return err
}

// blind says whether there are images that a model cannot be given, and tells the user so.
func (r *run) blind(m *board.Model) bool {
	blind := len(r.images) > 0 && !m.Route.Vision
	if blind {
		r.notice(m.Name + " takes no images, so it answers without them")
	}
	return blind
}

// Planned is one call of the shortest run that could finish a panel.
type Planned struct {
	Purpose string         `json:"purpose"`
	Round   int            `json:"round"`
	Model   string         `json:"model"`
	Role    string         `json:"role"`
	Route   backends.Route `json:"route"`
	Bytes   int            `json:"bytes"`
	Tokens  int            `json:"estimated_tokens"`
}

// TotalTokens estimates the input of the planned calls.
func TotalTokens(planned []Planned) (tokens int64) {
	for _, p := range planned {
		tokens += int64(p.Tokens)
	}
	return tokens
}

// rehearse notes a call and makes up its answer. The size of a prompt is exact only in the first stage, since the
// later ones quote answers, so only there is one refused.
func (r *run) rehearse(c call, seat board.Seat, exact bool, into interface{ voice() *Voice }) error {
	m := seat.Model
	size := sizeOf(r.request(c, m))
	r.planned = append(r.planned, Planned{c.purpose, c.round, m.Name, c.role, m.Route, size, board.Tokens(size)})
	fits := func(m *board.Model) bool { return size <= m.Room(gate.MaxText) }
	if exact && !fits(m) && (seat.Alone || !slices.ContainsFunc(r.deck, fits)) {
		r.refusal = fault.Usage.Errorf("%s, and a panel cuts nothing; give fewer paths after --, or choose another model with -m", tooLarge(size, m))
	}
	*into.voice() = Voice{Model: m.Name, ModelID: m.ID, Role: c.role}
	return json.Unmarshal(standIn(), into)
}

func sizeOf(req backends.Request) int { return len(req.System) + len(req.Prompt) + len(req.Schema) }

func tooLarge(size int, m *board.Model) string {
	return fmt.Sprintf("the prompt has about %d tokens, over the %d that %s has room for", board.Tokens(size), board.Tokens(m.Room(gate.MaxText)), m.Name)
}
