package learn

import (
	"errors"
	"math"

	"example.com/triadlab.git/approx"
	"example.com/triadlab.git/envs/sparse"
	"example.com/triadlab.git/internal/kernel"
)

// An optimizer collects the changes that a rule asks of the weights in one step, and makes them.
// With g as their sum divided by α, SGD takes w ← w + α g. Adam takes w ← w + α m̂ / (√v̂ + 10⁻⁸),
// from the moments of g. Before that, clipping shortens a g that is too long.
type optimizer struct {
	values approx.Function
	terms  []approx.Term // multiples of gradients
	// direction is g, once formDirection has been called. Until then SGD never forms it: it adds each vector
	// at once, so that a step costs no more than its non-zeros.
	direction []float64
	ofWeights float64 // the multiple of w that direction still lacks
	batched   bool    // several transitions share a step, so a vector must not be added at once

	clip           float64 // the largest ‖g‖, or 0
	adam           bool
	first, second  []float64 // Adam's moments
	decay1, decay2 float64   // β₁ᵗ and β₂ᵗ
}

const adamBeta1, adamBeta2, adamEpsilon = 0.9, 0.999, 1e-8

var errAdam = errors.New("the steps of Adam are not linear in the weights")

func newOptimizer(s *Setup, values approx.Function) *optimizer {
	o := &optimizer{values: values, clip: s.Clip, adam: s.Optimizer == "adam", decay1: 1, decay2: 1}
	if o.adam || o.clip > 0 {
		o.formDirection()
	}
	if o.adam {
		o.first, o.second = kernel.Aligned(len(o.direction)), kernel.Aligned(len(o.direction))
	}
	return o
}

// formDirection makes every change wait in direction until the step is taken.
func (o *optimizer) formDirection() {
	if o.direction == nil {
		o.direction = kernel.Aligned(len(o.values.Weights()))
	}
}

// addGradient asks for scale × ∇v(point).
func (o *optimizer) addGradient(scale float64, point int) {
	o.terms = append(o.terms, approx.Term{Point: point, Scale: scale})
}

// addWeights asks for scale × w. Call formDirection first.
func (o *optimizer) addWeights(scale float64) { o.ofWeights += scale }

// addVector asks for scale × v.
func (o *optimizer) addVector(scale float64, v sparse.Vector) {
	if o.batched {
		o.formDirection()
	}
	if o.direction != nil {
		v.AddTo(o.direction, scale)
		return
	}
	o.applyGradients()
	o.values.Add(scale, v)
}

// applyGradients sets w ← w + Σ scale × ∇v(point), over the terms.
func (o *optimizer) applyGradients() {
	if len(o.terms) > 0 {
		o.values.Ascend(o.terms)
		o.terms = o.terms[:0]
	}
}

// step makes the changes that were asked for at this step size.
func (o *optimizer) step(alpha float64) {
	if o.direction == nil {
		o.applyGradients()
		return
	}
	g := o.direction
	o.values.SumGradients(g, o.terms)
	kernel.Axpby(o.ofWeights/alpha, o.values.Weights(), 1/alpha, g)
	if o.clip > 0 {
		kernel.Scale(min(1, o.clip/math.Sqrt(kernel.Dot(g, g))), g)
	}
	if o.adam {
		o.decay1, o.decay2 = o.decay1*adamBeta1, o.decay2*adamBeta2
		kernel.Adam(o.first, o.second, g, g, adamBeta1, adamBeta2, 1/(1-o.decay1), 1/(1-o.decay2), adamEpsilon)
	}
	o.values.Add(alpha, sparse.Dense(g))
	clear(g)
	o.terms, o.ofWeights = o.terms[:0], 0
}
