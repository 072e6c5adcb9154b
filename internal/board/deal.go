package board

import (
	"context"
	"slices"
)

// Seat is a model under a role.
type Seat struct {
	Role   string   `json:"role"`
	Model  *Model   `json:"model"` // nil lets Fill choose, as it would a reserve
	Effort string   `json:"effort"`
	Avoid  []string `json:"-"` // model IDs that a reserve should be only as a last resort
	Alone  bool     `json:"-"` // the seat is this model's own, and no reserve takes it
}

// Deal seats models in the roles, in the roles' order. Pins come first; the other roles take the models in turn;
// a role that the preset doubles gets a second model. Extra seats are added until every -m model sits and
// minModels distinct ones do, where there are that many. The models left over are the reserve.
func (b *Board) Deal(ctx context.Context, roles []string, minModels int) ([]Seat, error) {
	usable, err := b.Models(ctx)
	if err != nil || len(roles) == 0 {
		return nil, err
	}
	d := deal{roles: roles, rows: make([][]*Model, len(roles)), deck: b.deck(usable)}
	for _, p := range b.pins {
		if i := slices.Index(roles, p.role); i >= 0 && slices.Contains(usable, p.model) && !slices.Contains(d.rows[i], p.model) {
			d.rows[i] = append(d.rows[i], p.model)
		}
	}
	for i := range roles {
		d.fill(i, 1)
	}
	for i, role := range roles {
		d.fill(i, b.ModelsPerRole(role))
	}
	for _, m := range usable {
		sitting := slices.Concat(d.rows...)
		if ids := distinctIDs(sitting); b.flagged() && !slices.Contains(sitting, m) || len(ids) < minModels && !slices.Contains(ids, m.ID) {
			d.addExtra(m)
		}
	}
	return b.seat(d), nil
}

// deck is the models that are dealt. One that only a pin names keeps to its role, unless there is no other.
func (b *Board) deck(usable []*Model) []*Model {
	deck := slices.DeleteFunc(slices.Clone(usable), func(m *Model) bool {
		return len(b.named) > 0 && !slices.Contains(b.named, m) || len(b.named) == 0 && !m.discovered
	})
	if len(deck) == 0 {
		return usable
	}
	return deck
}

type deal struct {
	roles []string
	rows  [][]*Model // the models of each role
	deck  []*Model
	next  int
}

// fill gives a role the deck's next models until it has so many distinct ones, or the deck has no more.
func (d *deal) fill(role, want int) {
	for range d.deck {
		ids := distinctIDs(d.rows[role])
		if len(ids) >= want {
			return
		}
		if m := d.deck[d.next%len(d.deck)]; !slices.Contains(ids, m.ID) {
			d.rows[role] = append(d.rows[role], m)
		}
		d.next++
	}
}

// addExtra seats a model in the first of the roles that have the fewest.
func (d *deal) addExtra(m *Model) {
	best := 0
	for i, row := range d.rows {
		if len(row) < len(d.rows[best]) {
			best = i
		}
	}
	d.rows[best] = append(d.rows[best], m)
}

func (b *Board) seat(d deal) (seats []Seat) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for i, role := range d.roles {
		for _, m := range d.rows[i] {
			others := slices.DeleteFunc(distinctIDs(d.rows[i]), func(id string) bool { return id == m.ID })
			seats = append(seats, Seat{Role: role, Model: m, Effort: b.effort(role, m), Avoid: others})
			b.seated[m] = true
		}
	}
	return seats
}

func distinctIDs(models []*Model) (ids []string) {
	for _, m := range models {
		if !slices.Contains(ids, m.ID) {
			ids = append(ids, m.ID)
		}
	}
	return ids
}
