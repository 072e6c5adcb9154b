package jobs

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"gitreview/gate"
	"gitreview/internal/proc"
)

const (
	jobEnv     = "GIT_REVIEW_JOB" // tells a process which job it is
	startLimit = 30 * time.Second
	startPoll  = 2 * time.Millisecond

	maxAge  = 7 * 24 * time.Hour
	maxKept = 100
)

// Spec is a command line to run as a job.
type Spec struct {
	Args  []string // without the program, and without the flag that asked for a job
	Dir   string   // empty for ours
	Stdin []byte
	Key   string // what makes two commands the same one, such as directory, arguments and change; may be empty

	OnlyRunning bool // Attach passes over a job that has ended
}

// Start runs this program as a new job, and returns once it is under way.
func Start(ctx context.Context, s Spec) (Job, error) {
	j, err := create(s)
	if err == nil {
		err = j.launch(ctx)
	}
	if err != nil {
		_ = os.RemoveAll(j.path("."))
		return Job{}, fmt.Errorf("start a job: %w; run the command in the foreground, or make %s writable", err, root())
	}
	prune()
	return load(j.ID), nil
}

// Attach returns the job with this key that is running, or whose outcome nobody has collected. If there is none it starts one.
func Attach(ctx context.Context, s Spec) (j Job, attached bool, err error) {
	lock := flock.New(filepath.Join(root(), lockFile))
	defer lock.Close()
	if err = os.MkdirAll(root(), 0o700); err == nil {
		_, err = lock.TryLockContext(ctx, startPoll)
	}
	if err != nil {
		return Job{}, false, fmt.Errorf("look for a job: %w; run the command in the foreground, or make %s writable", err, root())
	}
	list, err := List()
	if err != nil {
		return Job{}, false, err
	}
	for _, j := range list {
		if key, _ := j.line(keyFile); s.Key != "" && j.State != Newer && key == hash(s.Key) {
			if j.Collected || s.OnlyRunning && j.State != Running || !j.modified(cancelledFile).IsZero() {
				break // an older one is staler still
			}
			return j, true, nil
		}
	}
	j, err = Start(ctx, s)
	return j, false, err
}

func hash(key string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(key))) }

func create(s Spec) (j Job, err error) {
	j = Job{ID: gate.Digest(12, rand.Text()), Args: s.Args, Started: time.Now()}
	if j.Dir, err = filepath.Abs(s.Dir); err != nil {
		return j, err
	}
	spec, err := json.Marshal(struct {
		V int `json:"v"`
		Job
	}{1, j})
	if err != nil {
		return j, err
	}
	if err := os.MkdirAll(j.path("."), 0o700); err != nil {
		return j, err
	}
	return j, errors.Join(j.write(specFile, string(spec)), j.write(keyFile, hash(s.Key)+"\n"), j.write(stdinFile, string(s.Stdin)))
}

func (j Job) launch(ctx context.Context) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	var streams [3]*os.File
	for i, name := range []string{stdinFile, stdoutFile, stderrFile} {
		if streams[i], err = os.OpenFile(j.path(name), os.O_RDWR|os.O_CREATE, 0o600); err != nil {
			return err
		}
		defer streams[i].Close()
	}
	pid, err := proc.Detach(proc.Command{
		Argv: append([]string{program}, j.Args...), Dir: j.Dir, Env: proc.Set(os.Environ(), jobEnv+"="+j.ID),
		Stdin: streams[0], Stdout: streams[1], Stderr: streams[2],
	})
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, startLimit, errors.New("it did not get under way"))
	defer cancel()
	for {
		alive := proc.Alive(pid)
		if _, entered := j.number(pidFile); entered {
			return nil
		}
		if !alive {
			return errors.New("it ended before it got under way")
		}
		if err := proc.Sleep(ctx, startPoll); err != nil {
			return errors.Join(err, proc.Terminate(pid))
		}
	}
}

// self is the job that this process is, if any.
var self Job

// Begun says, in a job, that the command has accepted its input and reached its first model.
func Begun() {
	if self.ID != "" {
		_ = self.write(begunFile, "") // at worst Settle takes its whole time
	}
}

// Enter must be the first thing that main calls, and finish the last, with the exit code.
// In a job they mark its life and its result. In any other process they do nothing.
func Enter() (finish func(code int), err error) {
	j := Job{ID: os.Getenv(jobEnv)}
	if j.ID == "" {
		return func(int) {}, nil
	}
	lock := flock.New(j.path(lockFile))
	// Our children, such as a hook that runs git review, are not this job.
	if err = errors.Join(os.Unsetenv(jobEnv), lock.Lock()); err == nil {
		err = j.write(pidFile, fmt.Sprintln(os.Getpid()))
	}
	if err != nil {
		return func(int) {}, fmt.Errorf("enter job %s: %w", j.ID, err)
	}
	self = j
	_ = os.Remove(j.path(stdinFile)) // it is open already, and a patch may hold what is masked everywhere else
	return func(code int) {
		_ = j.write(exitFile, fmt.Sprintln(code)) // without it the job has died, which is no pass
		_ = lock.Unlock()
	}, nil
}

// prune removes the jobs that are over and old, and the collected ones beyond the newest few.
func prune() {
	list, _ := List()
	for i, j := range list {
		if j.State != Running && j.State != Newer && (time.Since(j.Started) > maxAge || i >= maxKept && j.Collected) {
			_ = os.RemoveAll(j.path(".")) // or else next time
		}
	}
}
