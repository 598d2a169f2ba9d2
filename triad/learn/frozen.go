package learn

import (
	"example.com/triadlab.git/approx"
	"example.com/triadlab.git/envs/sparse"
)

// Synchronous makes a Sweeper of a memoryless rule. A sweep shows the rule every transition at the
// same weights, and then applies the mean of the changes. So the rule does not see what it
// has written earlier in the same step.
func Synchronous(m *Method, s *Setup) Sweeper { return freeze(m, s) }

// frozen runs a rule on vectors that hold still, and collects the changes that it asks for.
type frozen struct {
	Rule
	values    *deferred
	secondary []*Secondary

	shown  Transition // the one that a Probe passes to the rule
	change []float64
}

func freeze(m *Method, s *Setup) *frozen {
	values := &deferred{Function: s.Values, change: make([]float64, len(s.Values.Weights())), share: 1}
	s.Values = values
	f := &frozen{Rule: m.New(s), values: values, secondary: s.secondary}
	for _, h := range f.secondary {
		h.deferChanges()
	}
	return f
}

// Sweep weights the changes and not the step size, in which a rule need not be linear.
func (f *frozen) Sweep(p *Problem, alpha float64) {
	for i := range p.Moves {
		m := &p.Moves[i]
		if share := p.Visits[m.From] * m.Probability; share > 0 {
			f.values.share = share
			for _, h := range f.secondary {
				h.share = share
			}
			f.Learn(&m.Transition, alpha)
		}
	}
	f.values.Function.Add(1, sparse.Dense(f.values.change))
	clear(f.values.change)
	for _, h := range f.secondary {
		h.commit()
	}
}

// probe returns the change in y = (w, secondary vectors) that one transition brings about at y.
// That is valid until the next probe.
func (f *frozen) probe(y []float64, t *Transition, alpha float64) []float64 {
	size := len(f.values.change)
	f.values.Function.SetWeights(y[:size])
	clear(f.values.change)
	for i, h := range f.secondary {
		copy(h.read, y[(i+1)*size:])
		clear(h.write)
	}
	f.shown = *t
	f.Learn(&f.shown, alpha)
	f.change = append(f.change[:0], f.values.change...)
	for _, h := range f.secondary {
		f.change = append(f.change, h.write...)
	}
	return f.change
}

// deferred is a Function whose weights hold still while changes to them add up beside it.
type deferred struct {
	approx.Function
	change []float64
	share  float64 // the weight of the present changes
	// replaced is set once the rule has called SetWeights. The change is then a difference,
	// too rounded to give a matrix.
	replaced bool
}

func (d *deferred) SetWeights(w []float64) {
	d.replaced = true
	for i, old := range d.Weights() {
		d.change[i] += d.share * (w[i] - old)
	}
}

func (d *deferred) Add(scale float64, direction sparse.Vector) {
	direction.AddTo(d.change, d.share*scale)
}

func (d *deferred) Ascend(terms []approx.Term) {
	for _, term := range terms {
		d.Add(term.Scale, d.Gradient(term.Point))
	}
}
