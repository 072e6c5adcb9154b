package eval

import (
	"math"
	"slices"
	"testing"
)

func trials(hits, misses int) []bool {
	return slices.Concat(slices.Repeat([]bool{true}, hits), make([]bool, misses))
}

func TestIntervals(t *testing.T) {
	for name, c := range map[string]struct {
		got              *Estimate
		value, low, high float64
	}{
		"share":           {share(trials(81, 182)), 0.3080, 0.2553, 0.3662},
		"share of none":   {share(trials(0, 20)), 0, 0, 0.1611},
		"paired shares":   {shareGain(slices.Concat(trials(36, 12), trials(2, 0)), trials(48, 2)), 0.2, 0.0569, 0.3404},
		"mean":            {mean([]float64{1, 2, 3, 4, 5}), 3, 1.0368, 4.9632},
		"mean of two":     {mean([]float64{0, 2}), 1, -11.706, 13.706},
		"a constant gain": {meanGain([]float64{1, 50, 9}, []float64{3, 52, 11}), 2, 2, 2},
	} {
		if e := c.got; !(math.Abs(e.Value-c.value)+math.Abs(*e.Low-c.low)+math.Abs(*e.High-c.high) < 0.002) {
			t.Errorf("%s: got %.4f [%.4f, %.4f], want %v [%v, %v]", name, e.Value, *e.Low, *e.High, c.value, c.low, c.high)
		}
	}
	if share(nil) != nil || shareGain(nil, nil) != nil || mean(nil) != nil || mean([]float64{1}).Low != nil {
		t.Error("too little data gave a figure")
	}
	if e := shareGain(trials(5, 0), trials(5, 0)); !(*e.Low < 0 && *e.High > 0) {
		t.Errorf("five ties gave [%v, %v], which leaves no doubt", *e.Low, *e.High)
	}
}
