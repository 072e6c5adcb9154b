//go:build unix

package snapshot

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"gitreview/internal/proc"
)

// The test runs itself as a child that moves a slot between two trees until it is killed.
func TestAKilledRunPoisonsNothing(t *testing.T) {
	const variable = "SNAPSHOT_TEST_TREES"
	for trees := strings.Fields(os.Getenv(variable)); len(trees) == 2; trees[0], trees[1] = trees[1], trees[0] {
		fmt.Print(".") // fails, and ends the child, if the test is gone
		s, err := Open(openRepo(t, "."), trees[0], Filter{})
		must(t, err)
		s.Close()
	}
	f := newFixture(t)
	contents := []files{{"link": "-> 0/0"}, {"link": "-> 1/1"}}
	for i := range 60 {
		contents[0][fmt.Sprintf("%d/%d", i%3, i)], contents[1][fmt.Sprintf("%d/%d", i%6, i)] = "first", "other"
	}
	trees := []string{f.tree(contents[0]), f.tree(contents[1])}
	self, err := os.Executable()
	must(t, err)
	random := rand.New(rand.NewPCG(3, 4))
	for i := range 12 {
		child, err := proc.Start(t.Context(), proc.Command{Argv: []string{"sh", "-c", `"$0" -test.run "$1" & read -r _; kill -9 $!; wait`, self, t.Name()},
			Dir: f.Dir, Env: append(os.Environ(), variable+"="+strings.Join(trees, " "))})
		must(t, err)
		_, err = child.Out.Read(make([]byte, 1))
		must(t, err)
		time.Sleep(time.Duration(random.IntN(40)) * time.Millisecond)
		_ = child.Close()
		f.expect(trees[i%2], Filter{}, contents[i%2])
	}
}
