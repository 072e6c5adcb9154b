//go:build unix

package proc_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"gitreview/internal/proc"
)

// With this variable set, the test binary is a supervisor that a test can kill.
const superviseVar = "PROC_TEST_SUPERVISE"

func TestMain(m *testing.M) {
	if script := os.Getenv(superviseVar); script != "" {
		_ = proc.Supervise(context.Background(), proc.Command{Argv: shell(script), Stdout: os.Stdout})
		return
	}
	os.Exit(m.Run())
}

func shell(script string) []string { return []string{"sh", "-c", script} }

// family is a script that prints, on one line, its own id and those of descendants that hold its pipes and ignore SIGTERM.
func family() string {
	leave := ""
	if runtime.GOOS == "linux" {
		leave = "setsid"
	}
	return `trap '' TERM; sleep 600 & a=$!; b=$(` + leave + ` sleep 600 >&2 & echo $!); echo $$ $a $b; `
}

func readFamily(t *testing.T, r io.Reader) []int {
	pids := make([]int, 3)
	if _, err := fmt.Fscanln(bufio.NewReader(r), &pids[0], &pids[1], &pids[2]); err != nil {
		t.Fatal(err)
	}
	return pids
}

// awaitEnd relies on the test's own time limit.
func awaitEnd(pids ...int) {
	for slices.ContainsFunc(pids, proc.Alive) {
		time.Sleep(5 * time.Millisecond)
	}
}

func checkEnded(t *testing.T, pids []int) {
	if runtime.GOOS != "linux" { // only there does the keeper collect them before it exits
		awaitEnd(pids...)
	}
	if slices.ContainsFunc(pids, proc.Alive) {
		t.Errorf("one of %v is still running", pids)
	}
}

func TestSupervisePassesEverythingThrough(t *testing.T) {
	dir, _ := filepath.EvalSymlinks(t.TempDir())
	var stdout, stderr strings.Builder
	err := proc.Supervise(t.Context(), proc.Command{
		Argv: shell(`cat; pwd; echo "$WORD" >&2; exit 7`), Dir: dir, Env: []string{"WORD=two words", "PATH=" + os.Getenv("PATH")},
		Stdin: strings.NewReader("in\n"), Stdout: &stdout, Stderr: &stderr,
	})
	if proc.ExitCode(err) != 7 || stdout.String() != "in\n"+dir+"\n" || stderr.String() != "two words\n" {
		t.Errorf("got %v, %q, %q", err, stdout.String(), stderr.String())
	}
}

func TestSuperviseReportsFailure(t *testing.T) {
	for want, argv := range map[int][]string{-1: {"no-such-program"}, 127: {t.TempDir()}, 137: shell("kill -9 0")} {
		if err := proc.Supervise(t.Context(), proc.Command{Argv: argv}); err == nil || proc.ExitCode(err) != want {
			t.Errorf("%q: got %v; want status %d", argv, err, want)
		}
	}
}

func TestTreeDiesWhenChildExits(t *testing.T) {
	var out strings.Builder
	unread := strings.NewReader(strings.Repeat("x", 1<<20))
	if err := proc.Supervise(t.Context(), proc.Command{Argv: shell(family()), Stdin: unread, Stdout: &out, Stderr: io.Discard}); err != nil {
		t.Fatal(err)
	}
	checkEnded(t, readFamily(t, strings.NewReader(out.String())))
}

func TestTreeDiesOnCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	r, w := io.Pipe()
	done := make(chan error)
	go func() { done <- proc.Supervise(ctx, proc.Command{Argv: shell(family() + "wait"), Stdout: w}) }()
	pids := readFamily(t, r)
	cancel()
	if err := <-done; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	checkEnded(t, pids)
}

func TestTreeDiesWithItsSupervisor(t *testing.T) {
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	supervisor, err := proc.Detach(proc.Command{Argv: os.Args[:1], Env: append(os.Environ(), superviseVar+"="+family()+"wait"), Stdout: w})
	if w.Close(); err != nil {
		t.Fatal(err)
	}
	pids := readFamily(t, r)
	if err := syscall.Kill(-supervisor, syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	awaitEnd(pids...)
}

func TestDetachAndTerminate(t *testing.T) {
	pid, err := proc.Detach(proc.Command{Argv: []string{"sleep", "600"}})
	if err != nil || !proc.Alive(pid) {
		t.Fatalf("not started: %v", err)
	}
	if group, _ := syscall.Getpgid(pid); group != pid {
		t.Errorf("it is in group %d", group)
	}
	if err := proc.Terminate(pid); err != nil {
		t.Fatal(err)
	}
	awaitEnd(pid)
	if err := proc.Terminate(pid); err != nil {
		t.Errorf("a second time: %v", err)
	}
	if proc.Alive(0) || proc.Alive(-1) {
		t.Error("an id that names a group is no process")
	}
}
