package jobs

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"gitreview/internal/fault"
	"gitreview/internal/proc"
)

const (
	waitPoll    = 25 * time.Millisecond
	settleLimit = 5 * time.Second
	cancelLimit = 15 * time.Second
)

// Settle returns the job once it has begun or ended, or after a few seconds. By then wrong usage has come to light,
// and the job has fixed the change that it is about.
func (j Job) Settle(ctx context.Context) (Job, error) {
	for j.State == Running && j.modified(begunFile).IsZero() && time.Since(j.Started).Abs() < settleLimit {
		if err := proc.Sleep(ctx, startPoll); err != nil {
			return j, err
		}
		j = load(j.ID)
	}
	return j, nil
}

// Wait copies the job's stderr to log until it ends or the limit passes, and returns it as it then stands.
// A limit of 0 is none. Neither the limit nor the end of ctx stops the job.
func (j Job) Wait(ctx context.Context, limit time.Duration, log io.Writer) (Job, error) {
	stderr, err := os.Open(j.path(stderrFile))
	if err != nil {
		return j, j.unreadable(err)
	}
	defer stderr.Close()
	for began := time.Now(); ; {
		j = load(j.ID)
		_, _ = io.Copy(log, stderr) // a reader that has gone takes nothing from the result
		if j.State != Running || limit > 0 && time.Since(began) >= limit {
			return j, nil
		}
		if err := proc.Sleep(ctx, waitPoll); err != nil {
			return j, err
		}
	}
}

// Collect writes a finished job's stdout to w and returns Err. From then on the same command starts a new job.
// A job that did not finish has no result, so nothing of it is written.
func (j Job) Collect(w io.Writer) error {
	if j.State == Running {
		return j.Err()
	}
	if j.State == Done {
		result, err := os.ReadFile(j.path(stdoutFile))
		if err != nil {
			return j.unreadable(err)
		}
		if _, err := w.Write(result); err != nil {
			return fmt.Errorf("write the result of job %s: %w", j.ID, err)
		}
	}
	_ = j.write(collectedFile, "") // at worst the result is handed over twice
	return j.Err()
}

// unreadable gives up on a job, so that its command does not attach to it for ever.
func (j Job) unreadable(err error) error {
	_ = j.write(collectedFile, "")
	return fmt.Errorf("read job %s: %w; run its command again", j.ID, err)
}

// Cancel ends a running job, and returns it once it has gone. A job that is over is returned as it is.
func (j Job) Cancel(ctx context.Context) (Job, error) {
	if j = load(j.ID); j.State != Running {
		return j, nil
	}
	pid, entered := j.number(pidFile)
	if !entered || pid <= 0 {
		return j, fault.Undecided.Errorf("job %s is only just starting; cancel it again", j.ID)
	}
	if err := errors.Join(j.write(cancelledFile, ""), proc.Terminate(pid)); err != nil {
		return j, fmt.Errorf("cancel job %s: %w", j.ID, err)
	}
	j, err := j.Wait(ctx, cancelLimit, io.Discard)
	if err == nil && j.State == Running {
		err = fault.Undecided.Errorf("job %s was told to stop and has not; end process %d yourself", j.ID, pid)
	}
	return j, err
}
