package calllog

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"gitreview/backends"
)

func isolate(t testing.TB) { t.Setenv("XDG_STATE_HOME", t.TempDir()) }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestStat(t *testing.T) {
	isolate(t)
	now := time.Now()
	usage := &backends.Usage{Input: new(int64(100)), Cached: new(int64(40)), Cost: new(0.25)}
	for _, c := range []Call{
		{Time: now.AddDate(0, 0, -9), Model: "old", Role: "tests"},
		{Time: now.AddDate(0, 0, -1), Model: "a", Role: "tests", Seconds: 0.1, Usage: usage},
		{Time: now, Model: "a", Role: "security", Seconds: 0.2, Usage: usage, Failure: backends.Invalid},
		{Time: now, Model: "b", Role: "tests", Failure: Stopped},
	} {
		must(t, Append(c))
	}
	calls, err := Calls(now.AddDate(0, 0, -7))
	must(t, err)
	s := Sum(calls)
	if s.Total.Calls != 3 || s.Total.Failures != 1 || s.Total.Unknown != 1 || len(s.ByRole) != 2 || len(s.BySeat) != 3 {
		t.Errorf("stats = %+v", s)
	}
	a, b := s.ByModel[0], s.ByModel[1]
	if u := a.Usage; a.Seconds != 0.3 || *u.Input != 200 || *u.Cached != 80 || *u.Cost != 0.5 || u.Output != nil || b.Usage != nil {
		t.Errorf("models = %+v", s.ByModel)
	}
}

func TestParallelWritersAndADamagedLine(t *testing.T) {
	isolate(t)
	now := time.Now()
	f, err := openLog(filepath.Join(usageDir(), shard(now)))
	must(t, err)
	_, err = f.WriteString("{\"model\":\"cut\n")
	must(t, err)
	must(t, f.Close())
	var wg sync.WaitGroup
	for range 50 {
		wg.Go(func() {
			if err := Append(Call{Time: now, Model: "a"}); err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	if calls, err := Calls(time.Time{}); len(calls) != 50 || err != nil {
		t.Errorf("%d calls, %v", len(calls), err)
	}
}

func TestTypical(t *testing.T) {
	isolate(t)
	for _, c := range []Call{{Seconds: 10}, {Seconds: 500}, {Seconds: 20}, {Seconds: 1, Failure: backends.Auth}, {Seconds: 1, Purpose: "validate"}} {
		c.Time, c.Model = time.Now().AddDate(0, 0, -2), "a"
		must(t, Append(c))
	}
	if h := Recent(); h.Typical("a", "") != 20*time.Second || h.Typical("b", "") != 0 {
		t.Errorf("history = %+v", h)
	}
}

func TestATranscriptCanBeReadWhileItRuns(t *testing.T) {
	isolate(t)
	w, err := Begin("ab", 1, Transcript{Model: "a", Prompt: "one\ntwo"})
	must(t, err)
	w.Received(3)
	if list, err := Transcripts("ab"); err != nil || len(list) != 1 || list[0] != (Transcript{Model: "a", Prompt: "one\ntwo", Received: 3}) {
		t.Errorf("while running: %+v, %v", list, err)
	}
	must(t, w.End("yes", ""))
	if list, _ := Transcripts("ab"); list[0].Answer != "yes" || !list[0].Done {
		t.Errorf("when done: %+v", list)
	}
	info, err := os.Stat(filepath.Join(Dir("ab"), "00001.jsonl"))
	if err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("file: %v, %v", info, err)
	}
	if _, err := Transcripts("../usage"); err == nil {
		t.Error("a path was taken for a run")
	}
}

func TestPrune(t *testing.T) {
	isolate(t)
	add := func(run string, age time.Duration) {
		w, err := Begin(run, 1, Transcript{Prompt: strings.Repeat("x", 1000)})
		must(t, err)
		must(t, w.End("", ""))
		must(t, os.Chtimes(Dir(run), time.Time{}, time.Now().Add(-age)))
	}
	want := func(runs string) {
		t.Helper()
		dirs, _ := filepath.Glob(Dir("?"))
		var got string
		for _, dir := range dirs {
			got += filepath.Base(dir)
		}
		if got != runs {
			t.Errorf("kept %q, want %q", got, runs)
		}
	}
	add("a", 0)
	add("b", 2*time.Hour)
	add("c", 3*time.Hour)
	add("d", maxAge+time.Hour)
	Prune()
	want("abc")
	add("e", maxAge+time.Hour)
	Prune() // too soon to look again
	want("abce")
	prune(transcriptRoot(), time.Time{}, 2500, os.RemoveAll)
	want("ab")
	prune(transcriptRoot(), time.Time{}, 0, os.RemoveAll)
	want("a")
}

func BenchmarkRecent(b *testing.B) {
	isolate(b)
	for range 20_000 {
		must(b, Append(Call{Time: time.Now(), Run: "0123456789abcdef", Model: "claude:sonnet", Role: "security", Purpose: "review"}))
	}
	for b.Loop() {
		Recent()
	}
}
