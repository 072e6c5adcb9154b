package cli

import (
	"cmp"

	"gitreview/internal/board"
	"gitreview/internal/doctor"
	"gitreview/internal/view"
)

func doctorCommand() *command {
	return &command{
		name: "doctor", summary: "say what works here, and how to mend what does not", anySettings: true,
		about: "It calls no model. It exits 0 if a review could run, 2 if the settings or the policy are wrong, and else 1.",
		run: func(c *call) error {
			report, err := doctor.Examine(c.ctx, ".")
			return cmp.Or(show(c, view.Doctor)(report, err), report.Err())
		},
	}
}

func boardCommand() *command {
	return &command{
		name: "board", summary: "show which model would sit in which role",
		flags: append(seatingFlags("m"), roleFlag()),
		run: func(c *call) error {
			o := board.Options{Models: c.list("model"), Effort: c.list("effort"), Preset: c.flags.String("preset"), Pool: c.flags.Int("pool")}
			seating, err := doctor.Seat(c.ctx, ".", o, c.list("role"))
			if seating == nil {
				return err
			}
			return cmp.Or(show(c, view.Seating)(seating, nil), err)
		},
	}
}
