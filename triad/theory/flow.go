package theory

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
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
	flow := &integrator{field: field, scale: c.Scale, slack: leastSlack, smallest: norm(start) / 100, y: start}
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
