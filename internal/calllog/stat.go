package calllog

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"gitreview/backends"
)

// Total sums calls.
type Total struct {
	Model    string                       `json:"model,omitempty"`
	Role     string                       `json:"role,omitempty"`
	Served   []string                     `json:"served,omitempty"` // the models that really answered
	Calls    int                          `json:"calls"`
	Failures int                          `json:"failures"` // a stopped call is not the model's failure
	ByKind   map[backends.FailureKind]int `json:"failures_by_kind,omitempty"`
	Seconds  float64                      `json:"seconds"`
	Usage    *backends.Usage              `json:"usage"`      // of the calls that reported it
	Unknown  int                          `json:"unreported"` // calls that reported no usage
}

// Stats is the usage log, summed four ways. Each list is sorted by model, then role.
type Stats struct {
	Total   Total   `json:"total"`
	ByModel []Total `json:"models"`
	ByRole  []Total `json:"roles"`
	BySeat  []Total `json:"seats"`
}

// Sum adds up calls.
func Sum(calls []Call) Stats {
	stats := Stats{
		ByModel: group(calls, func(c Call) (string, string) { return c.Model, "" }),
		ByRole:  group(calls, func(c Call) (string, string) { return "", c.Role }),
		BySeat:  group(calls, func(c Call) (string, string) { return c.Model, c.Role }),
	}
	for _, c := range calls {
		stats.Total.add(c)
	}
	return stats
}

func group(calls []Call, key func(Call) (model, role string)) []Total {
	totals, index := []Total{}, map[[2]string]int{}
	for _, c := range calls {
		model, role := key(c)
		i, ok := index[[2]string{model, role}]
		if !ok {
			i = len(totals)
			index[[2]string{model, role}] = i
			totals = append(totals, Total{Model: model, Role: role})
		}
		totals[i].add(c)
	}
	slices.SortFunc(totals, func(a, b Total) int {
		return cmp.Or(cmp.Compare(a.Model, b.Model), cmp.Compare(a.Role, b.Role))
	})
	return totals
}

func (t *Total) add(c Call) {
	t.Calls++
	if c.Served != "" && !slices.Contains(t.Served, c.Served) {
		t.Served = append(t.Served, c.Served)
	}
	t.Seconds = Seconds(time.Duration((t.Seconds + c.Seconds) * float64(time.Second)))
	t.Usage = t.Usage.Add(c.Usage)
	if c.Usage == nil {
		t.Unknown++
	}
	if c.Failure != "" && c.Failure != Stopped {
		if t.ByKind == nil {
			t.ByKind = map[backends.FailureKind]int{}
		}
		t.Failures++
		t.ByKind[c.Failure]++
	}
}

// Seconds is how logs and reports write a duration: to the millisecond.
func Seconds(d time.Duration) float64 {
	return float64(d.Round(time.Millisecond).Milliseconds()) / 1000
}

// How much history an estimate reads, so that its cost does not grow with use.
const (
	recentDays  = 14
	recentBytes = 32 << 10
)

// History is the latest calls on this machine.
type History []Call

// Recent reads the end of the usage log. What cannot be read is left out.
func Recent() History {
	var calls History
	left := int64(recentBytes)
	for day := 0; day < recentDays && left > 0; day++ {
		data := tail(filepath.Join(usageDir(), shard(time.Now().UTC().AddDate(0, 0, -day))), left)
		left -= int64(len(data))
		calls = append(calls, parseCalls(data)...)
	}
	return calls
}

func tail(path string, size int64) []byte {
	f, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer f.Close()
	_, _ = f.Seek(-size, io.SeekEnd) // fails on a shorter file, which is then read whole
	data, _ := io.ReadAll(f)
	return data
}

// Typical returns the median time that a model took to answer for a purpose, or 0 if it never has.
func (h History) Typical(model, purpose string) time.Duration {
	var seconds []float64
	for _, c := range h {
		if c.Model == model && c.Purpose == purpose && c.Failure == "" {
			seconds = append(seconds, c.Seconds)
		}
	}
	if len(seconds) == 0 {
		return 0
	}
	slices.Sort(seconds)
	return time.Duration(seconds[len(seconds)/2] * float64(time.Second))
}
