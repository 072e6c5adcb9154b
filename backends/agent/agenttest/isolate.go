// Package agenttest sets up tests that run the real agent CLIs: cut off from the network and from the user's
// logins, and pointed at a model mock.
package agenttest

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"gitreview/internal/proc"
)

const isolatedMarker = "GIT_REVIEW_TEST_ISOLATED"

// Runner runs tests. *testing.M is one, and testscript.Main takes one.
type Runner interface{ Run() int }

// Isolated returns a Runner that runs m in a new copy of this program, in a network namespace with only
// loopback, with a scratch HOME, and with no variable but PATH and those named. It needs Linux, unshare and ip.
//
//	func TestMain(m *testing.M) { os.Exit(agenttest.Isolated(m).Run()) }
func Isolated(m Runner, keep ...string) Runner { return isolated{m, keep} }

type isolated struct {
	tests Runner
	keep  []string
}

func (i isolated) Run() int {
	if os.Getenv(isolatedMarker) != "" {
		return i.tests.Run()
	}
	err := i.rerun(os.Args[1:], os.Stdout, os.Stderr)
	if err == nil {
		return 0
	}
	if proc.ExitCode(err) < 0 {
		fmt.Fprintln(os.Stderr, "isolate the tests:", err)
	}
	return 1
}

// Isolate is Isolated for one top-level test. It reports true in the isolated copy, where the test goes on;
// in the first process it has run the test by the time that it reports false.
func Isolate(t *testing.T) bool {
	if os.Getenv(isolatedMarker) != "" {
		return true
	}
	_, subtests, _ := strings.Cut(flag.Lookup("test.run").Value.String(), "/")
	var out strings.Builder
	if err := (isolated{}).rerun([]string{"-test.run=^" + t.Name() + "$/" + subtests}, &out, &out); err != nil {
		t.Errorf("%v\n%s", err, &out)
	}
	return false
}

func (i isolated) rerun(args []string, stdout, stderr io.Writer) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	home, err := os.MkdirTemp("", "agenttest-home-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)
	env := []string{isolatedMarker + "=1", "HOME=" + home}
	for _, name := range append([]string{"PATH"}, i.keep...) {
		if value, ok := os.LookupEnv(name); ok {
			env = append(env, name+"="+value)
		}
	}
	unshare := []string{"unshare", "--net"}
	if os.Geteuid() != 0 {
		unshare = append(unshare, "--map-root-user")
	}
	loopback := []string{"sh", "-c", `PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"`, "sh", self}
	return proc.Supervise(context.Background(), proc.Command{
		Argv: slices.Concat(unshare, loopback, args), Env: env, Stdout: stdout, Stderr: stderr,
	})
}
