package gate

import (
	"cmp"
	"slices"
)

// Cover is who has seen all of the way from one content to another. The zero value is nobody.
type Cover struct {
	Seats   []Seat   `json:"seats"`
	Width   int      `json:"width"`             // how many models saw the least-seen stretch
	By      []string `json:"by,omitempty"`      // every model that saw some of it
	Prompts []string `json:"prompts,omitempty"` // instructions that the user added
}

// Roles returns the roles that saw all of it.
func (c Cover) Roles() []string {
	roles := []string{}
	for _, s := range c.Seats {
		roles = append(roles, s.Role)
	}
	slices.Sort(roles)
	return slices.Compact(roles)
}

// Has says whether any seat that saw all of it passes a test.
func (c Cover) Has(test func(Seat) bool) bool { return slices.ContainsFunc(c.Seats, test) }

// HasRole says whether a role saw all of it.
func (c Cover) HasRole(role string) bool { return c.Has(func(s Seat) bool { return s.Role == role }) }

// Then is the cover of one stretch followed by another. A role may change models on the way.
func (c Cover) Then(next Cover) Cover {
	if c.equal(next) {
		return c
	}
	var seats []Seat
	for _, s := range c.Seats {
		if next.Has(func(t Seat) bool { return t.Role == s.Role && t.Model == s.Model }) {
			seats = append(seats, s)
		} else if next.HasRole(s.Role) {
			seats = append(seats, Seat{Role: s.Role, Lens: s.Lens})
		}
	}
	return Cover{seats, min(c.Width, next.Width), union(c.By, next.By), union(c.Prompts, next.Prompts)}.tidy()
}

// or is the cover of a stretch that was seen in two ways.
func (c Cover) or(other Cover) Cover {
	if len(c.Seats) == 0 {
		return other
	}
	if len(other.Seats) == 0 || c.equal(other) {
		return c
	}
	return Cover{slices.Concat(c.Seats, other.Seats), max(c.Width, other.Width), union(c.By, other.By), union(c.Prompts, other.Prompts)}.tidy()
}

func (c Cover) equal(other Cover) bool {
	return c.Width == other.Width && slices.Equal(c.Seats, other.Seats) && slices.Equal(c.By, other.By) && slices.Equal(c.Prompts, other.Prompts)
}

// tidy gives equal covers one form, and counts the models that saw everything.
func (c Cover) tidy() Cover {
	if len(c.Seats) == 0 {
		return Cover{}
	}
	// Within a role, the seat with no model sorts last, and is dropped if there is another.
	slices.SortFunc(c.Seats, func(a, b Seat) int {
		return cmp.Or(cmp.Compare(a.Role, b.Role), cmp.Compare(b.Model, a.Model), cmp.Compare(a.ModelID, b.ModelID))
	})
	c.Seats = slices.CompactFunc(c.Seats, func(a, b Seat) bool {
		return a.Role == b.Role && (a.Model == b.Model || a.Model == "" || b.Model == "")
	})
	var ids []string
	for _, s := range c.Seats {
		if s.Model != "" {
			ids, c.By = append(ids, s.ModelID), union(c.By, []string{s.Model})
		}
	}
	c.Width = max(c.Width, len(union(ids, nil)), 1)
	return c
}

// beyond says whether c holds anything that other lacks.
func (c Cover) beyond(other Cover) bool {
	both := other.or(c)
	return both.Width != other.Width || !slices.Equal(both.Seats, other.Seats)
}

// under keeps the seats that looked through today's lenses.
func (c Cover) under(lenses []Lens) Cover {
	seats := slices.DeleteFunc(slices.Clone(c.Seats), func(s Seat) bool { return !slices.Contains(lenses, Lens{s.Role, s.Lens}) })
	if len(seats) < len(c.Seats) {
		c.Width, c.By = 0, nil
	}
	c.Seats = seats
	return c.tidy()
}
