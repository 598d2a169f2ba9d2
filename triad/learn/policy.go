package learn

import "example.com/triadlab.git/approx"

// A Policy is the policy that control learns about: greedy in the action values, but for a
// chance Epsilon of a uniform action. A state is named by any of its pairs.
type Policy struct {
	Epsilon float64
	// Siblings holds, for each pair, the range of pairs that share its state.
	Siblings []Span
}

// A Span is the range of points [From, To).
type Span struct{ From, To int }

// Greedy returns the state's pair of highest value: the first, among equals.
func (p *Policy) Greedy(q Values, pair int) (best int, value float64) {
	span := p.Siblings[pair]
	best, value = span.From, q.Value(span.From)
	for other := span.From + 1; other < span.To; other++ {
		if v := q.Value(other); v > value {
			best, value = other, v
		}
	}
	return best, value
}

// expect returns Σ π(a|s) q(s, a), where π is ε-greedy in q. It takes the maximum without
// a branch, which the processor would often guess wrong.
func (p *Policy) expect(q approx.Function, pair int) float64 {
	span := p.Siblings[pair]
	best := q.Value(span.From)
	sum := best
	for other := span.From + 1; other < span.To; other++ {
		value := q.Value(other)
		best, sum = max(best, value), sum+value
	}
	if p.Epsilon == 0 {
		return best
	}
	return p.mix(best, sum, span)
}

// doubleExpect returns Σ π(a|s) q(s, a), where π is ε-greedy in chooser.
func (p *Policy) doubleExpect(chooser, q approx.Function, pair int) float64 {
	best, _ := p.Greedy(chooser, pair)
	if p.Epsilon == 0 {
		return q.Value(best)
	}
	span, sum := p.Siblings[pair], 0.0
	for other := span.From; other < span.To; other++ {
		sum += q.Value(other)
	}
	return p.mix(q.Value(best), sum, span)
}

// mix weighs the greedy action's value against the sum of all the state's values.
func (p *Policy) mix(greedy, sum float64, span Span) float64 {
	return (1-p.Epsilon)*greedy + p.Epsilon*sum/float64(span.To-span.From)
}
