package backends

// Add returns the sum of two usages and changes neither. Either may be nil. What neither reports stays nil.
func (u *Usage) Add(v *Usage) *Usage {
	if u == nil && v == nil {
		return nil
	}
	var a, b Usage
	if u != nil {
		a = *u
	}
	if v != nil {
		b = *v
	}
	return &Usage{Input: sum(a.Input, b.Input), Cached: sum(a.Cached, b.Cached), Output: sum(a.Output, b.Output), Cost: sum(a.Cost, b.Cost)}
}

func sum[T int64 | float64](a, b *T) *T {
	switch {
	case a == nil && b == nil:
		return nil
	case a == nil:
		return new(*b)
	case b == nil:
		return new(*a)
	}
	return new(*a + *b)
}
