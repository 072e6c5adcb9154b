package review

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"

	"gitreview/internal/board"
	"gitreview/internal/picture"
	"gitreview/internal/render"
)

// gallery is the images of a request, and who has seen them.
type gallery struct {
	picture.Set
	seen          atomic.Bool // a seat that was shown them has answered
	blindReserves sync.Map    // by name
}

// shownTo returns the images, unless the model cannot see.
func (g *gallery) shownTo(m *board.Model) []string {
	if !m.Route.Vision {
		return nil
	}
	return g.Files
}

// answered notes who has answered in a seat.
func (g *gallery) answered(seat board.Seat, m *board.Model) {
	if m.Route.Vision {
		g.seen.Store(true)
	} else if len(g.Files) > 0 && m != seat.Model {
		g.blindReserves.Store(m.Name, true)
	}
}

// label is what the notes keep of the images.
func (g *gallery) label() string {
	if len(g.Hashes) == 0 {
		return ""
	}
	return "[--visual " + strings.Join(g.Hashes, " ") + "]"
}

const needVision = "seat a model that can see, or leave out --visual"

// checkVision names the seats that will not see the images, and refuses a board on which none will.
func (r *run) checkVision(seats []board.Seat) error {
	var blind []string
	for _, seat := range seats {
		if len(r.images.Files) > 0 && !seat.Model.Route.Vision {
			blind = append(blind, seat.Role+" ("+seat.Model.Name+")")
		}
	}
	switch {
	case len(blind) == 0:
	case len(blind) == len(seats):
		return fmt.Errorf("%w: no seat can see images: %s; %s", errTooFew, render.Some(blind, 10), needVision)
	default:
		r.notice("these seats cannot see images, and get only the diff: " + render.Some(blind, 10))
	}
	return nil
}

// confirmSeen keeps a run from passing without its images: because every file was skipped, or blind reserves took over.
func (r *run) confirmSeen() {
	if len(r.images.Files) > 0 && !r.images.seen.Load() && len(r.report.Errors) == 0 {
		r.report.Errors = append(r.report.Errors, "no seat that answered was shown the image; "+needVision+", or judge it alone with git review visual")
	}
	r.images.blindReserves.Range(func(name, _ any) bool {
		r.notice(fmt.Sprint(name, " took over a seat, and cannot see images"))
		return true
	})
}
