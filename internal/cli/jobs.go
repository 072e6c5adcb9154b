package cli

import (
	"github.com/urfave/cli/v2"

	"gitreview/internal/fault"
	"gitreview/internal/jobs"
	"gitreview/internal/render"
	"gitreview/internal/view"
)

func jobsCommand() *command {
	return &command{
		name: "jobs", summary: "list, follow and cancel the runs started with --detach or --wait", run: listJobs,
		sub: []*command{
			{name: "list", summary: "list this machine's jobs, newest first", run: listJobs},
			{name: "status", args: "ID", maxArgs: 1, values: jobIDs(), summary: "show one job", run: withJob(func(c *call, j jobs.Job) error { return c.showJob(j, view.Job) })},
			{
				name: "wait", args: "ID", maxArgs: 1, values: jobIDs(), summary: "follow a job, print its result and exit with its code",
				about: "The result has the form that the job was started with. With --timeout or --wait it exits 3 if the job is still running.",
				flags: []cli.Flag{&cli.DurationFlag{Name: "wait", Usage: "wait only `DURATION`", DefaultText: "no limit"}},
				run: withJob(func(c *call, j jobs.Job) error {
					limit := c.flags.Duration("timeout")
					if c.flags.IsSet("wait") {
						limit = max(c.flags.Duration("wait"), 1)
					}
					return c.follow(c.unlimited, j, limit)
				}),
			},
			{name: "cancel", args: "ID", maxArgs: 1, values: jobIDs(), summary: "stop a job, and the models that it started", anySettings: true, run: withJob(func(c *call, j jobs.Job) error {
				j, err := j.Cancel(c.ctx)
				if err != nil {
					return err
				}
				return c.showJob(j, view.Job)
			})},
		},
	}
}

func listJobs(c *call) error {
	list, err := jobs.List()
	if err != nil {
		return err
	}
	return c.emit(struct {
		V    int        `json:"v"`
		Jobs []jobs.Job `json:"jobs"`
	}{1, list}, func(p *render.Page) { view.Jobs(p, list) })
}

func withJob(run func(*call, jobs.Job) error) func(*call) error {
	return func(c *call) error {
		if c.arg(0) == "" {
			return fault.Usage.Errorf("no job named; give its id, which git review jobs lists")
		}
		j, err := jobs.Find(c.arg(0))
		if err != nil {
			return err
		}
		return run(c, j)
	}
}

func (c *call) showJob(j jobs.Job, text func(*render.Page, jobs.Job)) error {
	return c.emit(struct {
		V int `json:"v"`
		jobs.Job
	}{1, j}, func(p *render.Page) { text(p, j) })
}
