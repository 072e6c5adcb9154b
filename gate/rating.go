package gate

import (
	"math"
	"slices"
)

// Rating is a change's mark out of 5, with how it came about. It never decides the gate.
type Rating struct {
	Score      float64     `json:"score"`
	Dimensions []Dimension `json:"dimensions"`
	Cap        float64     `json:"cap,omitempty"` // set where a blocker held the score down
}

// Dimension is one part of a rating.
type Dimension struct {
	Name     string   `json:"name"`
	Weight   float64  `json:"weight"`
	Score    float64  `json:"score"`
	Findings []string `json:"findings,omitempty"`
}

// Rate marks a change by its open, confident findings. Each counts once, in the weightiest dimension that raised it.
func Rate(findings []Finding) Rating {
	r := Rating{Dimensions: []Dimension{
		{"correctness", 0.35, 5, nil}, {"security", 0.20, 5, nil}, {"maintainability", 0.20, 5, nil}, {"tests", 0.15, 5, nil}, {"scope", 0.10, 5, nil},
	}}
	limit := 5.0
	for _, f := range findings {
		if f.State != Open || f.Confidence < Confident {
			continue
		}
		priority := f.Weight()
		limit = min(limit, []float64{2.4, 3.4, 5, 5}[priority])
		d := &r.Dimensions[slices.IndexFunc(r.Dimensions, func(d Dimension) bool {
			return slices.ContainsFunc(f.Sources, func(s Source) bool { return dimension(f, s) == d.Name })
		})]
		d.Score, d.Findings = max(0, d.Score-[]float64{5, 2.5, 1, 0.25}[priority]), append(d.Findings, f.ID)
	}
	for _, d := range r.Dimensions {
		r.Score += d.Weight * d.Score
	}
	// Rounding down keeps 5 for a change with nothing open.
	if r.Score = math.Floor(r.Score*10+1e-9) / 10; r.Score > limit {
		r.Score, r.Cap = limit, limit
	}
	return r
}

func dimension(f Finding, s Source) string {
	switch {
	case s.Role == "security" || f.Credential:
		return "security"
	case s.Role == "correctness" || s.Role == "contracts" || s.Role == "performance" || s.Model == BuiltIn && f.Severe:
		return "correctness"
	case s.Role == "tests":
		return "tests"
	case s.Role == "intent":
		return "scope"
	}
	return "maintainability"
}
