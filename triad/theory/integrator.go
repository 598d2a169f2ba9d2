package theory

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"example.com/triadlab.git/internal/kernel"
)

// An integrator takes steps of a second-order Rosenbrock method (ROS2, with γ = 1):
//
//	(I + hM) k₁ = drift(y)
//	(I + hM) k₂ = drift(y + h k₁) − 2 k₁
//	y ← y + h (3 k₁ + k₂) / 2,   with an error of about h (k₁ + k₂) / 2
//
// Rates often differ by 10⁶, and solving with M lets h grow past the fast ones once they have died
// down. The order holds for any M, so an old one serves until a step fails.
type integrator struct {
	field    Field
	y        []float64
	here     Local
	scale    float64 // of ordinary values
	time, h  float64
	slack    float64
	smallest float64 // stands in for ‖y‖ near 0, so that a flow can slide through there
	steps    int

	implicit Implicit
	age      int                       // steps since M was taken
	divide   func([]float64) []float64 // by I + hM; nil once either has changed
}

// A step's error may be a share of its length, plus some slack: a share of ‖y‖.
//
// Where the drift jumps, as between two greedy policies or at the kink of a ReLU, the flow slides
// along the border, and no step is short enough to be smooth. The slack then grows, so that y
// crosses to and fro as a run with a small step would.
const stepTolerance, leastSlack, mostSlack = 0.05, 1e-5, 1e-2

// maxAge is how many steps one M serves.
const maxAge = 8

// try makes a step if it is accurate enough, and adapts h in either case.
func (r *integrator) try() (moved bool, err error) {
	if r.h == 0 {
		r.h = 1e-3 * max(norm(r.y), 1e-6*norm(r.here.Drift)) / norm(r.here.Drift)
	}
	if r.implicit == nil {
		r.implicit, r.age, r.divide = r.here.Linearize(), 0, nil
	}
	if r.divide == nil {
		r.divide = r.implicit(r.h)
	}
	if r.divide == nil {
		r.h /= 4
		return false, nil
	}
	k1 := r.divide(r.here.Drift)
	ahead, err := r.field(floats.AddScaledTo(make([]float64, len(r.y)), r.y, r.h, k1))
	if err != nil {
		return false, err
	}
	kernel.Axpy(-2, k1, ahead.Drift)
	miss := r.divide(ahead.Drift)
	kernel.Axpby(0.5, k1, 0.5, miss)
	smooth := norm(miss) <= 2*stepTolerance*norm(k1)
	excess := norm(miss) / (stepTolerance*norm(k1) + r.slack*max(norm(r.y), r.smallest)/r.h)

	if !(excess <= 1) {
		return false, r.shorten()
	}

	// A network's values can move far for a small share of ‖y‖, so the error must be small in them too.
	y, time, before := r.y, r.time, r.here.Values
	kernel.Axpy(1, miss, k1)
	if err := r.advance(r.h, k1); err != nil {
		return false, err
	}
	size := max(kernel.MaxAbs(before), r.scale)
	excess = max(excess, distance(r.here.Values, ahead.Values)/(2*stepTolerance*distance(r.here.Values, before)+r.slack*size))
	if !(excess <= 1) {
		r.y, r.time = y, time
		return false, r.shorten()
	}

	r.loosen(smooth)
	if excess < 0.3 {
		r.h, r.divide = r.h*min(0.9/math.Sqrt(excess), 4), nil
	}
	r.age++
	if r.age == maxAge {
		r.implicit = nil
	}
	return true, nil
}

// shorten prepares to try again from y, with a shorter step and a fresh M.
func (r *integrator) shorten() (err error) {
	if r.age == 0 {
		r.h, r.divide = r.h/4, nil
	} else {
		r.h, r.implicit = r.h/2, nil
	}
	r.here, err = r.field(r.y)
	return err
}

// loosen adapts the slack after a step. It never shrinks back as far on a long path, which may be
// one that M describes poorly.
func (r *integrator) loosen(smooth bool) {
	r.steps++
	factor, length := 1.25, 1+float64(r.steps)/128
	if smooth {
		factor = 0.97
	}
	r.slack = min(max(factor*r.slack, leastSlack*length*length), mostSlack)
}

// advance sets y ← y + h direction.
func (r *integrator) advance(h float64, direction []float64) (err error) {
	r.y, r.time = floats.AddScaledTo(make([]float64, len(r.y)), r.y, h, direction), r.time+h
	r.here, err = r.field(r.y)
	return err
}

// norm returns ‖x‖, by the slow method only where the squares may overflow or underflow.
func norm(x []float64) float64 {
	if squares := kernel.Dot(x, x); squares > 1e-200 && squares < 1e200 {
		return math.Sqrt(squares)
	}
	return floats.Norm(x, 2)
}
