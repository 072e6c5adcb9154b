package board

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"gitreview/backends"
)

// Unfilled is the error of a seat in which every model failed.
type Unfilled struct {
	Role   string
	Models []Skipped // why each one failed, or was not asked
}

func (u *Unfilled) Error() string {
	return fmt.Sprintf("no model could fill the %s role: %s", u.Role, join(u.Models))
}

// Fill runs work with the seat's model. Each time that work returns a *backends.Failure, it runs again with a reserve
// in the same role, until none is left: then the error is an *Unfilled. Any other error ends Fill at once.
func (b *Board) Fill(ctx context.Context, seat Seat, work func(ctx context.Context, c *Chair) error) error {
	untried, err := b.Models(ctx)
	if err != nil {
		return err
	}
	m := b.take(seat.Model, seat, untried)
	effort := cmp.Or(seat.Effort, b.effort(seat.Role, m))
	unfilled := &Unfilled{Role: seat.Role}
	for first, turn := m, 0; ; turn++ {
		chair := &Chair{Role: seat.Role, Model: m, Effort: effort, board: b, first: first, turn: turn}
		err := work(ctx, chair)
		if err != nil && ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		chair.leave(err)
		failure, ok := errors.AsType[*backends.Failure](err)
		if !ok {
			return err
		}
		unfilled.Models = append(unfilled.Models, Skipped{Model: m.Name, Reason: b.mask(failure.Message)})
		if seat.Alone {
			return unfilled
		}
		untried = slices.DeleteFunc(untried, func(reserve *Model) bool {
			barred := !mayReplace(m, reserve)
			if barred {
				unfilled.Models = append(unfilled.Models, unlisted(reserve))
			}
			return barred || reserve == m
		})
		if len(untried) == 0 {
			return unfilled
		}
		reserve := b.take(nil, seat, untried)
		b.noticef("%s: %s takes over from %s", seat.Role, reserve.Name, m.Name)
		m, effort = reserve, b.effort(seat.Role, reserve)
	}
}

// take marks a model as seated. Given none, it takes the best of the reserves.
func (b *Board) take(m *Model, seat Seat, reserves []*Model) *Model {
	b.mu.Lock()
	defer b.mu.Unlock()
	drawbacks := func(m *Model) (rank int) {
		for _, bad := range []bool{slices.Contains(seat.Avoid, m.ID), b.failed[m], b.seated[m]} { // the worst first
			rank *= 2
			if bad {
				rank++
			}
		}
		return rank
	}
	if m == nil {
		m = slices.MinFunc(reserves, func(x, y *Model) int { return drawbacks(x) - drawbacks(y) })
	}
	b.seated[m] = true
	return m
}
