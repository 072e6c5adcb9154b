package spec

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"gitreview/internal/fault"
)

const source = "# Uploads\n\nParts are retried three times.\n\nThe limit is 5 GB.\n"

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func write(path, content string) { check(os.WriteFile(path, []byte(content), 0o644)) }

func fresh(t *testing.T) *Spec {
	t.Helper()
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	path := filepath.Join(t.TempDir(), "spec.md")
	write(path, source)
	s := must(Open(path))
	must(s.Add())
	return s
}

func selection(s *Spec, quote string) Selection {
	d := must(s.Document())
	start := strings.Index(d.Text, quote)
	return Selection{d.Version, d.Units(start), d.Units(start + len(quote))}
}

func comment(s *Spec, quote, body string) string {
	id := must(s.Begin("", selection(s, quote)))
	check(s.Save(id, Writing{Kind: Question, Text: body}))
	return id
}

func cards(s *Spec) []Card {
	state, _, err := s.State()
	return must(state.Cards, err)
}

func next(t *testing.T, s *Spec) (b Batch) {
	check(Await(t.Context(), s, func(taken Batch) error { b = taken; return nil }))
	return b
}

func TestABatchHoldsWhatIsNewWithPresentLines(t *testing.T) {
	s := fresh(t)
	first := comment(s, "three times", "Why three?")
	must(s.Begin("", selection(s, "Uploads")))
	check(s.Submit())
	check(s.Save(first, Writing{Kind: Question, Text: "Not sent yet"}))
	write(s.Path, "\ufeffDraft.\r\n\r\n"+strings.ReplaceAll(source, "\n", "\r\n"))
	if b := next(t, nil); len(b.Comments) != 1 || b.Comments[0].Body != "Why three?" || b.Comments[0].LineStart != 5 || b.Comments[0].Section != "Uploads" {
		t.Errorf("batch 1: %+v", b)
	}
	check(s.Submit())
	next(t, s)
	if got := must(s.Answer(first, "author", "Habit.", false)); got.Status != Answered || s.Submit() == nil {
		t.Errorf("after an answer it is %s, or can be submitted", got.Status)
	}
	check(s.Save(first, Writing{Reply: true, Text: "Make it five."}))
	check(s.Submit())
	if b := next(t, s); b.Batch != 3 || len(b.Comments[0].Replies) != 2 || b.Comments[0].Status != Submitted {
		t.Errorf("the follow-up: %+v", b)
	}
}

func TestEachBatchIsDeliveredOnce(t *testing.T) {
	s := fresh(t)
	const batches = 8
	for range batches {
		comment(s, "limit", "x")
		check(s.Submit())
	}
	broken := errors.New("broken pipe")
	if err := Await(t.Context(), s, func(Batch) error { return broken }); !errors.Is(err, broken) {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var seen [batches + 1]atomic.Int32
	var waiters sync.WaitGroup
	for range 4 {
		waiters.Go(func() {
			for ctx.Err() == nil {
				_ = Await(ctx, at(s.Path), func(b Batch) error {
					if seen[b.Batch].Add(1); b.Batch == batches {
						stop()
					}
					return nil
				})
			}
		})
	}
	waiters.Wait()
	for n := 1; n <= batches; n++ {
		if seen[n].Load() != 1 {
			t.Errorf("batch %d was delivered %d times", n, seen[n].Load())
		}
	}
	if e := must(List())[0]; e.Queued != 0 || e.Open != batches {
		t.Errorf("%+v", e)
	}
}

func TestParallelWritersLoseNothing(t *testing.T) {
	s := fresh(t)
	id := comment(s, "limit", "x")
	var writers sync.WaitGroup
	for range 16 {
		writers.Go(func() { must(at(s.Path).Answer(id, "author", "y", false)) })
	}
	writers.Wait()
	if got := len(cards(s)[0].Replies); got != 16 {
		t.Errorf("%d replies", got)
	}
	if mode := must(os.Stat(stored(s.ID + mainSuffix))).Mode(); runtime.GOOS != "windows" && mode.Perm() != 0o600 {
		t.Errorf("the file's mode is %v", mode)
	}
}

func TestASelectionInAnEarlierVersion(t *testing.T) {
	s := fresh(t)
	on := selection(s, "5 GB")
	write(s.Path, "More.\n\n"+source)
	must(s.Begin("", on))
	if c := cards(s)[0]; c.Quote != "5 GB" || c.LineStart != 7 {
		t.Errorf("%+v", c)
	}
	for _, bad := range []Selection{{"unknown", 0, 3}, {on.Version, 9, 2}, {on.Version, -5, 0}, {on.Version, 900, 901}} {
		if _, err := s.Begin("", bad); err == nil {
			t.Errorf("%v was accepted", bad)
		}
	}
}

func TestDamage(t *testing.T) {
	s := fresh(t)
	id := comment(s, "limit", "kept")
	main, spare := stored(s.ID+mainSuffix), stored(s.ID+spareSuffix)
	for _, damage := range []string{"", `{"v":1,"pa`, "{}"} {
		if write(main, damage); cards(s)[0].Body != "kept" {
			t.Errorf("lost to %q", damage)
		}
	}
	if aside := must(filepath.Glob(main + ".damaged-*")); len(aside) == 0 {
		t.Error("the damaged files were not kept")
	}
	for _, content := range [][2]string{{`{"v":2,"comments":7}`, string(must(os.ReadFile(spare)))}, {"junk", "junk"}} {
		write(main, content[0])
		write(spare, content[1])
		_, added := s.Add()
		if deleted := s.Delete(id); added == nil || deleted == nil || fault.KindOf(added) != fault.Undecided || string(must(os.ReadFile(main))) != content[0] {
			t.Errorf("%s was written over: %v, %v", content[0], added, deleted)
		}
	}
}

func TestCommentsOutliveTheirFile(t *testing.T) {
	s := fresh(t)
	comment(s, "three times", "kept")
	check(s.Remove())
	check(os.Remove(s.Path))
	if state, _, _ := s.State(); state.Problem == "" || state.Cards[0].Outdated {
		t.Errorf("while it is missing: %+v", state)
	}
	if a := must(must(Known(s.Path)).Export()); len(a.Comments) != 1 {
		t.Errorf("exported: %+v", a)
	}
	other, moved := filepath.Join(t.TempDir(), "spec.md"), filepath.Join(t.TempDir(), "new.md")
	write(other, "# Another\n\nKnock three times.\n")
	if from := must(must(Open(other)).Add()); from != "" {
		t.Error("another spec took the comments")
	}
	write(moved, source+"\n")
	if n := must(Open(moved)); must(n.Add()) != s.Path || cards(n)[0].Body != "kept" {
		t.Error("the comments did not move")
	}
	check(os.Rename(moved, s.Path))
	if must(s.Add()); len(cards(s)) != 1 {
		t.Error("the comments did not move back")
	}
}

func TestExportAndImport(t *testing.T) {
	s := fresh(t)
	id := comment(s, "5 GB", "Enough?")
	check(s.Submit())
	must(s.Answer(id, "author", "Yes.", true))
	exported := must(json.Marshal(must(s.Export()).Comments))

	s = fresh(t)
	for _, want := range []Imported{{V: 1, Added: 1}, {V: 1, Known: 1}} {
		if got := must(s.Import(strings.NewReader(`{"v":1,"comments":` + string(exported) + "}"))); got != want {
			t.Errorf("%+v, want %+v", got, want)
		}
	}
	for _, bad := range []string{
		`{"body":" "}`, `{"body":"x","kind":"rant"}`, `{"body":"x","status":"draft"}`, `{"body":"x","id":"../x"}`, `{"body":"x","replies":[{}]}`,
		`{"body":7}`, `null`, `{"body":"x","id":"a"},{"body":"y","id":"a"}`,
	} {
		if _, err := s.Import(strings.NewReader(`{"comments":[{"body":"fine"},` + bad + "]}")); err == nil || fault.KindOf(err) != fault.Usage {
			t.Errorf("%s: %v", bad, err)
		}
	}
	if again := must(json.Marshal(must(s.Export()).Comments)); !bytes.Equal(again, exported) {
		t.Errorf("%s\nwant %s", again, exported)
	}
}
