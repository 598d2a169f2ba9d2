package theory

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/triadlab.git/internal/kernel"
)

// A Field gives the mean update at each y. In control and for networks, its matrix changes with y.
type Field func(y []float64) (Local, error)

// A Local is a Field at one y.
type Local struct {
	Drift  []float64 // the mean update, for a step size of 1
	Values []float64 // the estimates that y stands for
	// Linearize returns the solver of the matrix M that holds near y. Call it before the Field
	// is next called.
	Linearize func() Implicit
}

// An Implicit returns, for a time step h, the function u ↦ (I + hM)⁻¹ u. It returns nil if
// det(I + hM) < 0: a direction then grows at a rate above 1/h, and solving would damp it instead.
type Implicit func(h float64) func(u []float64) []float64

// NewImplicit returns the Implicit of a matrix.
func NewImplicit(m *mat.Dense) Implicit {
	return func(h float64) func([]float64) []float64 {
		shifted := mat.DenseCopyOf(m)
		floats.Scale(h, shifted.RawMatrix().Data)
		for i := range shifted.RawMatrix().Rows {
			shifted.Set(i, i, shifted.At(i, i)+1)
		}
		divide, positive := factorize(shifted)
		if !positive {
			return nil
		}
		return func(u []float64) []float64 {
			x := slices.Clone(u)
			divide(column(x))
			return x
		}
	}
}

// A Course says how to follow a Field.
type Course struct {
	Scale, Limit float64 // the size of ordinary values, and the size at which they have run away
	// Step, if not 0, makes the updates y ← y + Step × drift, in place of the flow dy/dt = drift.
	Step float64
	// Spend is told of each step before it is tried. If it returns false, the path ends undecided.
	Spend func() bool
	// Visit, if set, is shown the values at the start and after each step.
	Visit func(time float64, values []float64)
}

// A Path is what became of y.
type Path struct {
	Fate Fate
	Time float64 // at which the fate was clear, in units of α × steps
	End  []float64
}

// Follow integrates the mean flow dy/dt = drift(y) until it runs away or settles.
func Follow(field Field, start []float64, c Course) (Path, error) {
	flow := &integrator{field: field, slack: leastSlack, smallest: norm(start) / 100, y: start}
	var err error
	if flow.here, err = field(start); err != nil {
		return Path{End: start}, err
	}
	watch := newWatch(flow.here.Values, c.Scale, c.Limit)
	for moved := true; ; {
		if moved {
			if c.Visit != nil {
				c.Visit(flow.time, flow.here.Values)
			}
			if fate := watch.fate(flow.time, flow.here); fate != Undecided {
				return Path{fate, flow.time, flow.y}, nil
			}
		}
		if !c.Spend() {
			return Path{Undecided, flow.time, flow.y}, nil
		}
		if c.Step == 0 {
			moved, err = flow.try()
		} else {
			err = flow.advance(c.Step, flow.here.Drift)
		}
		if err != nil {
			return Path{Undecided, flow.time, flow.y}, err
		}
	}
}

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
		if r.age == 0 {
			r.h, r.divide = r.h/4, nil
			return false, nil
		}
		r.h, r.implicit = r.h/2, nil
		r.here, err = r.field(r.y) // so that it can be linearised
		return false, err
	}
	r.loosen(smooth)
	kernel.Axpy(1, miss, k1)
	err = r.advance(r.h, k1)
	if excess < 0.3 {
		r.h, r.divide = r.h*min(0.9/math.Sqrt(excess), 4), nil
	}
	if r.age++; r.age == maxAge {
		r.implicit = nil
	}
	return true, err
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
