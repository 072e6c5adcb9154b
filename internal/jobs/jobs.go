// Package jobs owns runs in the background: this same program, started again away from the terminal,
// with its output and exit code kept for whoever asks.
//
// A job holds a file lock for as long as it lives. That, and not its process id, says whether it is running,
// so a reused id is never waited for and never signalled.
package jobs

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"gitreview/internal/config"
	"gitreview/internal/fault"
)

// State is where a job stands.
type State string

// The states of a job. Only one that is Done has an exit code.
const (
	Running   State = "running"
	Done      State = "done"
	Cancelled State = "cancelled"
	Died      State = "died"
	Newer     State = "newer" // a later version started it, so its files are left alone
)

// Job is a background run, as it stood when it was read.
type Job struct {
	ID        string    `json:"job"`
	Args      []string  `json:"args"`
	Dir       string    `json:"dir"`
	State     State     `json:"status"`
	Exit      *int      `json:"exit"`
	Started   time.Time `json:"started"`
	Ended     time.Time `json:"ended,omitzero"`
	Collected bool      `json:"collected"`
	Log       string    `json:"log"` // the file that holds its stderr
}

// The files in a job's directory. Each has one writer, and is written once.
const (
	specFile      = "job.json"
	keyFile       = "key"
	stdinFile     = "stdin"
	stdoutFile    = "stdout"
	stderrFile    = "stderr"
	lockFile      = "lock"
	pidFile       = "pid" // written by the job, once it holds the lock
	begunFile     = "begun"
	exitFile      = "exit"
	cancelledFile = "cancelled"
	collectedFile = "collected"
)

func root() string { return filepath.Join(config.StateDir(), "jobs") }

func (j Job) path(file string) string { return filepath.Join(root(), j.ID, file) }

func (j Job) write(file, text string) error { return os.WriteFile(j.path(file), []byte(text), 0o600) }

// line returns the one line of a file. It is not ok until all of it has been written.
func (j Job) line(file string) (text string, ok bool) {
	data, _ := os.ReadFile(j.path(file))
	return strings.CutSuffix(string(data), "\n")
}

func (j Job) number(file string) (n int, ok bool) {
	text, ok := j.line(file)
	n, err := strconv.Atoi(text)
	return n, ok && err == nil
}

// modified is the zero time for a file that is not there.
func (j Job) modified(file string) time.Time {
	info, err := os.Stat(j.path(file))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

func ids() (list []string, err error) {
	entries, err := os.ReadDir(root())
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	}
	for _, e := range entries {
		if e.IsDir() {
			list = append(list, e.Name())
		}
	}
	return list, err
}

// List returns this machine's jobs, newest first.
func List() ([]Job, error) {
	all, err := ids()
	list := []Job{}
	for _, id := range all {
		list = append(list, load(id))
	}
	slices.SortFunc(list, func(a, b Job) int { return b.Started.Compare(a.Started) })
	return list, err
}

// Find returns the one job whose id starts with prefix.
func Find(prefix string) (Job, error) {
	all, err := ids()
	if err != nil {
		return Job{}, err
	}
	start := strings.ToLower(strings.TrimSpace(prefix))
	matches := slices.DeleteFunc(all, func(id string) bool { return start == "" || !strings.HasPrefix(id, start) })
	switch len(matches) {
	case 0:
		return Job{}, fault.Usage.Errorf("no job %q; git review jobs lists them", prefix)
	case 1:
		j := load(matches[0])
		if j.State == Newer {
			return j, j.Err()
		}
		return j, nil
	}
	return Job{}, fault.Usage.Errorf("%q could be any of the jobs %s; give more of the id", prefix, strings.Join(matches, ", "))
}

// load never fails: a job whose files are damaged has no exit code, so it has died.
func load(id string) Job {
	j := Job{ID: id}
	if err := config.ReadStored(j.path(specFile), &j); errors.Is(err, config.ErrNewer) {
		return Job{ID: id, State: Newer, Started: j.modified(".")}
	} else if err != nil {
		j.Started = j.modified(".")
	}
	j = Job{ID: id, Args: j.Args, Dir: j.Dir, Started: j.Started, Log: j.path(stderrFile), Collected: !j.modified(collectedFile).IsZero()}
	// The exit code is read after the lock, or a job that ended in between would seem to have died.
	alive := j.alive()
	code, exited := j.number(exitFile)
	switch cancelled := j.modified(cancelledFile); {
	case alive:
		j.State = Running
	case !cancelled.IsZero():
		j.State, j.Ended = Cancelled, cancelled
	case exited:
		j.State, j.Ended, j.Exit = Done, j.modified(exitFile), &code
	default:
		j.State = Died
	}
	return j
}

func (j Job) alive() bool {
	if _, entered := j.number(pidFile); !entered {
		return time.Since(j.Started).Abs() < startLimit
	}
	lock := flock.New(j.path(lockFile))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}

// Err is the job's outcome as a command's own. It is nil only for a job that exited 0,
// and has no text for one that exited otherwise, since the job's own stderr says why.
func (j Job) Err() error {
	switch {
	case j.State == Running:
		return fault.Undecided.Errorf("job %s is still running; wait for it with: git review jobs wait %s", j.ID, j.ID)
	case j.State == Newer:
		return fault.Undecided.Errorf("cannot read job %s: %w; upgrade this one", j.ID, config.ErrNewer)
	case j.State == Cancelled:
		return fault.Undecided.Errorf("job %s was cancelled; run its command again", j.ID)
	case j.Exit == nil || *j.Exit < 0 || *j.Exit > int(fault.Refused):
		return fault.Undecided.Errorf("job %s died without a result; see %s, and run its command again", j.ID, j.Log)
	case *j.Exit != 0:
		return fault.Kind(*j.Exit).Silent()
	}
	return nil
}
