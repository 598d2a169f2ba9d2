package learn

import (
	"example.com/triadlab.git/approx"
	"example.com/triadlab.git/internal/kernel"
)

// twins is the mean of double learning's two estimators. At each step a coin picks the one that
// learns, and the other is its target.
type twins struct {
	a, b approx.Function
	mean []float64
}

func (t *twins) Value(point int) float64 { return (t.a.Value(point) + t.b.Value(point)) / 2 }

func (t *twins) Stopped() approx.Stop { return max(t.a.Stopped(), t.b.Stopped()) }

func (t *twins) Weights() []float64 {
	t.mean = append(t.mean[:0], t.a.Weights()...)
	kernel.Axpby(0.5, t.b.Weights(), 0.5, t.mean)
	return t.mean
}
