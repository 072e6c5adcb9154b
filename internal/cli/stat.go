package cli

import (
	"time"

	"github.com/urfave/cli/v2"

	"gitreview/internal/fault"
	"gitreview/internal/stat"
	"gitreview/internal/view"
)

func statCommand() *command {
	return &command{
		name: "stat", summary: "show what each model and role cost, and what became of its findings",
		about: "Calls are those made on this machine, in any repository. Findings are this repository's, from its notes.",
		flags: []cli.Flag{
			&cli.IntFlag{Name: "days", Value: 30, Usage: "count the last `N` days"},
			&cli.StringFlag{Name: "since", Usage: "count from `DATE` on, such as 2026-03-01 or 2026-03-01T09:00:00Z"},
		},
		run: func(c *call) error {
			since, err := c.since()
			if err != nil {
				return err
			}
			return show(c, view.Stat)(stat.Read(".", since))
		},
	}
}

func (c *call) since() (time.Time, error) {
	const century = 36500
	days, date := c.flags.Int("days"), c.flags.String("since")
	switch {
	case days < 1:
		return time.Time{}, fault.Usage.Errorf("--days is %d; make it 1 or more", days)
	case !c.flags.IsSet("since"):
		return time.Now().AddDate(0, 0, -min(days, century)), nil
	case c.flags.IsSet("days"):
		return time.Time{}, fault.Usage.Errorf("--days and --since each give the period; use one")
	}
	for _, layout := range []string{time.DateOnly, time.DateTime, "2006-01-02 15:04", "2006-01-02T15:04:05", time.RFC3339} {
		if since, err := time.ParseInLocation(layout, date, time.Local); err == nil {
			return since, nil
		}
	}
	return time.Time{}, fault.Usage.Errorf("--since %q is not a date; give one such as 2026-03-01, or use --days", date)
}
