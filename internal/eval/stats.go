package eval

import "math"

// Estimate is a figure with its 95% interval. It is null where there is nothing to go on.
type Estimate struct {
	Value float64  `json:"value"`
	Low   *float64 `json:"low"` // null for a mean of one value
	High  *float64 `json:"high"`
	N     int      `json:"n"`
}

const z = 1.959964

// share returns how often something held, with Wilson's score interval.
func share(trials []bool) *Estimate {
	if len(trials) == 0 {
		return nil
	}
	n, hits := float64(len(trials)), 0.0
	for _, hit := range trials {
		if hit {
			hits++
		}
	}
	centre, half := (hits+z*z/2)/(n+z*z), z*math.Sqrt(hits*(n-hits)/n+z*z/4)/(n+z*z)
	return &Estimate{hits / n, new(max(centre-half, 0)), new(min(centre+half, 1)), len(trials)}
}

// shareGain returns b's share less a's, on the same trials, with Newcombe's interval for paired data (his method 10).
func shareGain(a, b []bool) *Estimate {
	if len(a) == 0 {
		return nil
	}
	cell := map[[2]bool]float64{}
	for i := range a {
		cell[[2]bool{a[i], b[i]}]++
	}
	both, neither, onlyA, onlyB := cell[[2]bool{true, true}], cell[[2]bool{}], cell[[2]bool{true, false}], cell[[2]bool{false, true}]
	phi := both*neither - onlyA*onlyB
	if phi > 0 {
		phi = max(phi-float64(len(a))/2, 0)
	}
	if phi != 0 {
		phi /= math.Sqrt((both + onlyA) * (neither + onlyB) * (both + onlyB) * (neither + onlyA))
	}
	reach := func(x, y float64) float64 { return math.Sqrt(max(x*x-2*phi*x*y+y*y, 0)) }
	p, q := share(a), share(b)
	gain := q.Value - p.Value
	return &Estimate{gain, new(gain - reach(q.Value-*q.Low, *p.High-p.Value)), new(gain + reach(*q.High-q.Value, p.Value-*p.Low)), len(a)}
}

// mean returns the mean, with Student's interval.
func mean(values []float64) *Estimate {
	if len(values) == 0 {
		return nil
	}
	e, n, squares := &Estimate{N: len(values)}, float64(len(values)), 0.0
	for _, v := range values {
		e.Value += v / n
	}
	for _, v := range values {
		squares += (v - e.Value) * (v - e.Value)
	}
	if n > 1 {
		half := student(n-1) * math.Sqrt(squares/(n-1)/n)
		e.Low, e.High = new(e.Value-half), new(e.Value+half)
	}
	return e
}

// meanGain returns the mean of b less a, pair by pair.
func meanGain(a, b []float64) *Estimate {
	gains := make([]float64, len(a))
	for i := range a {
		gains[i] = b[i] - a[i]
	}
	return mean(gains)
}

// student returns the 97.5th percentile of Student's t, to within 1%, by its series in the degrees of freedom.
func student(df float64) float64 {
	if df == 1 {
		return 12.706
	}
	return z + (2.3723+(2.8225+(2.5558+1.5895/df)/df)/df)/df
}
