package notes

import (
	"cmp"
	"slices"
)

// Panel is a sitting of a panel under a task. It earns no coverage, and holds nothing that was asked or answered.
type Panel struct {
	Task    string    `json:"task"`
	Session string    `json:"session"`
	Panel   string    `json:"panel"` // ask, quorum, brainstorm or plan
	Time    string    `json:"time"`
	Diff    string    `json:"diff,omitempty"`
	Status  string    `json:"status"`
	Verdict string    `json:"verdict,omitempty"`
	Models  []string  `json:"models"`
	Runs    []string  `json:"runs"`
	Seats   []SeatUse `json:"seats"`
}

// Panel files a sitting.
func (b *Batch) Panel(p Panel) { b.list("panel", p, panelsKey(p.Task)) }

// Panels returns the panels on a task's last pages, oldest first. A session's sittings are one, with the latest outcome.
func (s *Store) Panels(task string, pages int) ([]Panel, error) {
	records, _, err := s.latest(panelsKey(task), pages)
	sittings, _ := decode[Panel](byID(records), "panel", nil)
	slices.SortStableFunc(sittings, func(a, b Panel) int { return cmp.Compare(a.Time, b.Time) })
	panels, at := []Panel{}, map[string]int{}
	for _, p := range sittings {
		if i, ok := at[p.Session]; ok {
			p.Runs, p.Seats = append(panels[i].Runs, p.Runs...), append(panels[i].Seats, p.Seats...)
			panels[i] = p
		} else {
			at[p.Session], panels = len(panels), append(panels, p)
		}
	}
	return panels, err
}
