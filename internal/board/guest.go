package board

import (
	"context"
	"slices"

	"gitreview/internal/fault"
)

// Deck returns the usable models that take roles in turn, in order of priority.
func (b *Board) Deck(ctx context.Context) ([]*Model, error) {
	usable, err := b.Models(ctx)
	return b.deck(usable), err
}

// Named returns the models of -m, or else of the user's list, usable or not.
func (b *Board) Named() []*Model { return slices.Clone(b.named) }

// Size returns how many roles the preset, or Pool, seats.
func (b *Board) Size() int { return b.preset.roles }

// Guest returns a model that was named for one seat, whether or not it is on the board. It is held to the same settings.
func (b *Board) Guest(ctx context.Context, spec string) (*Model, error) {
	usable, _ := b.Models(ctx) // the guest may be usable where no other is
	m, err := b.model(spec)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(usable, func(u *Model) bool { return u.Name == m.Name }); i >= 0 {
		return usable[i], nil
	}
	if barred := b.barred(ctx, m.provider); barred.Detail != "" {
		return nil, fault.Usage.Errorf("%s is %s; %s, or name another model", m.Name, barred.Detail, barred.Remedy)
	}
	m.Route = m.provider.probe(ctx).route(ctx)
	if r := b.admit(ctx, []*Model{m}); len(r.usable) == 0 {
		return nil, fault.Undecided.Errorf("%s", join(r.skipped))
	}
	return m, nil
}
