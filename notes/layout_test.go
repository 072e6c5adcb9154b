package notes

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"gitreview/gate"
	"gitreview/internal/gittest"
)

func TestOneLargeWriteFansOut(t *testing.T) {
	r := gittest.New(t)
	s := openStore(t, r.Dir)
	const files = 500
	write(t, s, func(b *Batch) {
		for n := range files {
			b.Credit(credit(n, "tests"), "")
		}
	})
	if entries := strings.Count(r.Git("ls-tree", Ref), "\n"); entries > 256+crowded {
		t.Errorf("the top of the notes has %d entries", entries)
	}
	fresh := openStore(t, r.Dir)
	fresh.Expect([]gate.Step{step(0), step(1), step(2), step(3), step(4), step(5), step(6), step(7), step(files)})
	wantCredits(t, fresh, files, 1)
}

func TestNoCountsFileChangesAnAnswer(t *testing.T) {
	r := gittest.New(t)
	s := openStore(t, r.Dir)
	const total = (longList+2)*pageSize + 1
	write(t, s, func(b *Batch) {
		for n := range total {
			b.Iteration(Iteration{Task: "main", Diff: fmt.Sprint(n)}, Manifest([]gate.Step{step(n)}))
		}
	})
	id, _ := s.ID(taskKey("main"))
	if left, _ := os.ReadFile(s.countsFile()); !strings.Contains(string(left), id) {
		t.Errorf("the writer left %q", left)
	}
	for _, count := range []string{"-1", "0", "3", "11", "12", "9223372036854775807", `"x"`} {
		if err := os.WriteFile(s.countsFile(), fmt.Appendf(nil, `{%q:%s}`, id, count), 0o600); err != nil {
			t.Fatal(err)
		}
		if task, err := openStore(t, r.Dir).Task("main", 1); task.Total != total || err != nil {
			t.Errorf("with a count of %s: %d iterations, %v", count, task.Total, err)
		}
	}
}
