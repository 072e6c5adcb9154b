package jobs

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"gitreview/internal/fault"
)

const childEnv = "JOBS_TEST_CHILD"

// TestMain doubles as the program of a job: it echoes stdin, and exits with its argument, at once or when the file "go" appears.
func TestMain(m *testing.M) {
	if os.Getenv(childEnv) == "" {
		os.Exit(m.Run())
	}
	if os.Args[1] == "stillborn" {
		os.Exit(0)
	}
	finish, err := Enter()
	if err != nil {
		panic(err)
	}
	fmt.Fprint(os.Stderr, "working"+os.Getenv(jobEnv))
	_, _ = io.Copy(os.Stdout, os.Stdin)
	for i := 0; len(os.Args) > 2 && i < 6000; i++ {
		if _, err := os.Stat("go"); err == nil {
			break
		}
		time.Sleep(10 * time.Millisecond)
	}
	code, err := strconv.Atoi(os.Args[1])
	if err == nil {
		finish(code)
	}
	os.Exit(code)
}

func isolate(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	t.Setenv(childEnv, "1")
	t.Chdir(t.TempDir())
	t.Cleanup(func() {
		_ = os.WriteFile("go", nil, 0o600)
		list, _ := List()
		for _, j := range list {
			for load(j.ID).State == Running {
				time.Sleep(time.Millisecond)
			}
		}
	})
}

func check(t *testing.T) func(Job, error) Job {
	return func(j Job, err error) Job {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return j
	}
}

func TestAJobKeepsItsOutputAndExitCode(t *testing.T) {
	isolate(t)
	ok := check(t)
	for code := range 5 {
		var stdout, stderr strings.Builder
		j := ok(Start(t.Context(), Spec{Args: []string{strconv.Itoa(code)}, Stdin: []byte("patch")}))
		j = ok(ok(Find(strings.ToUpper(j.ID[:8]))).Wait(t.Context(), 0, &stderr))
		err := j.Collect(&stdout)
		if j.State != Done || *j.Exit != code || stdout.String() != "patch" || stderr.String() != "working" {
			t.Errorf("job = %+v, stdout %q, stderr %q", j, &stdout, &stderr)
		}
		if (err == nil) != (code == 0) || err != nil && int(fault.KindOf(err)) != code {
			t.Errorf("exit %d gave %#v", code, err)
		}
	}
	if list, err := List(); err != nil || len(list) != 5 || *list[0].Exit != 4 {
		t.Errorf("list = %+v, %v", list, err)
	}
}

func TestAJobWithNoResultIsNoPass(t *testing.T) {
	isolate(t)
	ok := check(t)
	died := ok(ok(Start(t.Context(), Spec{Args: []string{"vanish"}, Stdin: []byte("pass")})).Wait(t.Context(), 0, io.Discard))
	running := ok(ok(Start(t.Context(), Spec{Args: []string{"0", "slow"}})).Wait(t.Context(), time.Millisecond, io.Discard))
	cancelled := ok(running.Cancel(t.Context()))
	for want, j := range map[State]Job{Died: died, Running: running, Cancelled: cancelled} {
		var stdout strings.Builder
		err := j.Collect(&stdout)
		if j.State != want || err == nil || fault.KindOf(err) != fault.Undecided || !strings.Contains(err.Error(), string(want)) || stdout.Len() > 0 {
			t.Errorf("%s: %+v, %v, stdout %q", want, j, err, &stdout)
		}
	}
	if _, err := Start(t.Context(), Spec{Args: []string{"stillborn"}}); err == nil {
		t.Error("a job that never began was started")
	}
}

func TestCancelNeverSignalsAReusedID(t *testing.T) {
	isolate(t)
	ok := check(t)
	j := ok(ok(Start(t.Context(), Spec{Args: []string{"vanish"}})).Wait(t.Context(), 0, io.Discard))
	ok(j, j.write(pidFile, fmt.Sprintln(os.Getpid())))
	if j = ok(j.Cancel(t.Context())); j.State != Died {
		t.Errorf("job = %+v", j)
	}
}

func TestAttach(t *testing.T) {
	isolate(t)
	ok := check(t)
	attach := func(key string) Job {
		j, _, err := Attach(t.Context(), Spec{Args: []string{"1", "slow"}, Key: key})
		if err != nil {
			t.Error(err)
		}
		return j
	}
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() { attach("a") })
	}
	wg.Wait()
	if list, _ := List(); len(list) != 1 {
		t.Fatalf("four at once started %d jobs", len(list))
	}
	first, other := attach("a"), attach("b")
	ok(other.Cancel(t.Context()))
	if other.ID == first.ID || attach("b").ID == other.ID {
		t.Error("attached to another command's job, or to a cancelled one")
	}

	ok(first, os.WriteFile("go", nil, 0o600))
	ok(first.Wait(t.Context(), 0, io.Discard))
	again := attach("a")
	if err := again.Collect(io.Discard); again.ID != first.ID || fault.KindOf(err) != fault.NotPassed {
		t.Errorf("the finished job was not collected: %+v, %v", again, err)
	}
	if attach("a").ID == first.ID {
		t.Error("a result was handed over twice")
	}
}

func TestFindAndPrune(t *testing.T) {
	isolate(t)
	ok := check(t)
	for id, age := range map[string]time.Duration{"ab1": time.Hour, "ab2": maxAge + time.Hour} {
		j := Job{ID: id}
		ok(j, os.MkdirAll(j.path("."), 0o700))
		ok(j, os.Chtimes(j.path("."), time.Time{}, time.Now().Add(-age)))
	}
	for prefix, want := range map[string]string{"ab": "ab1, ab2", "": "no job", "../x": "no job"} {
		if _, err := Find(prefix); err == nil || fault.KindOf(err) != fault.Usage || !strings.Contains(err.Error(), want) {
			t.Errorf("Find(%q): %v", prefix, err)
		}
	}
	prune()
	if j := ok(Find("ab")); j.ID != "ab1" || j.State != Died {
		t.Errorf("job = %+v", j)
	}
}
