package learn

import (
	"example.com/triadlab.git/approx"
	"example.com/triadlab.git/envs/sparse"
	"example.com/triadlab.git/internal/kernel"
)

// An optimizer collects the terms of one step and applies them, by SGD or Adam, with a ridge penalty:
//
//	g = Σ scale ∇v(point) − ridge w
//	w ← w + α g             (Adam: α m̂ / (√v̂ + 10⁻⁸), from the moments of g)
type optimizer struct {
	terms     []approx.Term
	ridge     float64
	direction []float64 // g; nil for plain SGD, which never forms it

	adam           bool
	first, second  []float64 // Adam's moments
	decay1, decay2 float64   // β₁ᵗ and β₂ᵗ
}

const adamBeta1, adamBeta2, adamEpsilon = 0.9, 0.999, 1e-8

func newOptimizer(s *Setup) *optimizer {
	o := &optimizer{ridge: s.Ridge, adam: s.Optimizer == "adam", decay1: 1, decay2: 1}
	size := len(s.Values.Weights())
	if o.adam || o.ridge > 0 {
		o.direction = make([]float64, size)
	}
	if o.adam {
		o.first, o.second = make([]float64, size), make([]float64, size)
	}
	return o
}

// begin starts a step, and returns the factor that its terms should carry.
func (o *optimizer) begin(alpha float64) float64 {
	o.terms = o.terms[:0]
	if o.direction == nil {
		return alpha
	}
	return 1
}

func (o *optimizer) add(point int, scale float64) {
	o.terms = append(o.terms, approx.Term{Point: point, Scale: scale})
}

func (o *optimizer) apply(v approx.Function, alpha float64) {
	if o.direction == nil {
		if len(o.terms) > 0 {
			v.Ascend(o.terms)
		}
		return
	}
	clear(o.direction)
	v.SumGradients(o.direction, o.terms)
	if o.ridge > 0 {
		kernel.Axpy(-o.ridge, v.Weights(), o.direction)
	}
	if o.adam {
		o.decay1, o.decay2 = o.decay1*adamBeta1, o.decay2*adamBeta2
		kernel.Adam(o.first, o.second, o.direction, o.direction,
			adamBeta1, adamBeta2, 1/(1-o.decay1), 1/(1-o.decay2), adamEpsilon)
	}
	v.Add(alpha, sparse.Dense(o.direction))
}
