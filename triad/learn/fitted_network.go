package learn

import (
	"cmp"
	"math"

	"example.com/triadlab.git/approx"
	"example.com/triadlab.git/envs/sparse"
)

// Each weight's step starts at rpropStart. It grows while its gradient keeps its sign, and shrinks
// when that flips.
const rpropStart, rpropGrow, rpropShrink, rpropMost = 0.01, 1.2, 0.5, 1

// fitNetwork is one fit of neural fitted Q-iteration (Riedmiller 2005). The targets y are held
// still, while Rprop descends Σ weight × (y − v)² from the present weights. Rprop reads only the
// sign of each gradient, and so needs no step size.
func (r *fitted) fitNetwork() {
	var terms []approx.Term
	var targets []float64
	for point, weight := range r.weight {
		if weight > 0 {
			terms, targets = append(terms, approx.Term{Point: point}), append(targets, r.Values.Value(point)+r.miss[point]/weight)
		}
	}
	size := len(r.Values.Weights())
	gradient, change, steps := r.work[:size], r.work[size:2*size], r.work[2*size:3*size]
	for i := range steps {
		change[i], steps[i] = 0, rpropStart
	}
	for range int(cmp.Or(r.Number("epochs"), 100)) {
		for k, term := range terms {
			terms[k].Scale = r.weight[term.Point] * (targets[k] - r.Values.Value(term.Point))
		}
		clear(gradient)
		r.Values.SumGradients(gradient, terms)
		for i, g := range gradient {
			switch {
			case g == 0:
				change[i] = 0
			case change[i] == 0:
				change[i] = math.Copysign(steps[i], g)
			case (g > 0) == (change[i] > 0):
				steps[i] = min(steps[i]*rpropGrow, rpropMost)
				change[i] = math.Copysign(steps[i], g)
			default: // it overshot, so it rests for a step
				steps[i], change[i] = steps[i]*rpropShrink, 0
			}
		}
		r.Values.Add(1, sparse.Dense(change))
	}
}
