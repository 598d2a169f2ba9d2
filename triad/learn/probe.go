package learn

import (
	"errors"
	"iter"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/triadlab.git/approx"
	"example.com/triadlab.git/internal/kernel"
	"example.com/triadlab.git/triad/theory"
)

// A Probe learns a rule's matrices by running it: it sets the learned vectors y, feeds one
// transition, and reads off the change.
type Probe struct {
	problem *Problem
	alpha   float64
	fresh   func() *frozen
	rule    *frozen
	policy  *Policy
	greedy  bool // each transition's To is the greedy pair
	random  *rand.Rand
}

// NewProbe probes a method on the functions that newValues makes.
// Control is probed as prediction over pairs, under the policy that the Problem holds.
func NewProbe(m *Method, c Config, p *Problem, newValues func() approx.Function) *Probe {
	// The Problem does not say which pairs share a state. Here all do, so a rule that seeks
	// a maximum of its own is found not to be affine.
	policy := &Policy{Siblings: slices.Repeat([]Span{{0, len(p.Visits)}}, len(p.Visits))}
	greedy := c.Control && c.OffPolicy
	c.Control = false
	fresh := func() *frozen {
		values := newValues()
		random := rand.New(rand.NewPCG(1, 2))
		resample := func(int) (int, float64) { return random.IntN(len(p.Visits)), random.Float64() }
		return freeze(m, &Setup{Config: c, Values: values, Estimate: values, Rand: random, Policy: policy, Resample: resample})
	}
	return &Probe{p, c.Alpha, fresh, fresh(), policy, greedy, rand.New(rand.NewPCG(3, 4))}
}

// change returns what one transition does to y.
func (p *Probe) change(rule *frozen, y []float64, t Transition, alpha float64) []float64 {
	if p.greedy {
		defer func(all Span) { p.policy.Siblings[t.To] = all }(p.policy.Siblings[t.To])
		p.policy.Siblings[t.To] = Span{t.To, t.To + 1}
	}
	return rule.probe(y, &t, alpha)
}

// Size returns the length of y.
func (p *Probe) Size() int { return len(p.rule.values.change) * (1 + len(p.rule.secondary)) }

// Samples yields each transition's probability and matrix Mₜ, leaving out those that are zero.
// The matrix is reused.
func (p *Probe) Samples() iter.Seq2[float64, *mat.Dense] {
	return func(yield func(float64, *mat.Dense) bool) {
		for m, s := range p.systems(p.alpha) {
			if kernel.MaxAbs(s.M.RawMatrix().Data) > 0 && !yield(m.Probability, s.M) {
				return
			}
		}
	}
}

// Mean derives the mean update, once the rule has passed Check.
func (p *Probe) Mean() (Mean, error) {
	if err := p.Check(); err != nil {
		return Mean{}, err
	}
	return p.Average(), nil
}

// Average is Mean for a rule that is known to pass Check.
func (p *Probe) Average() Mean {
	mean := Mean{System: p.average(p.alpha)}
	// Powers of two rescale exactly, so a rule that is linear in α gives the very same matrix.
	if limit := p.average(p.alpha * 0x1p-30); !mat.Equal(limit.M, mean.M) {
		mean.SmallStep = &limit
	}
	return mean
}

// Check tests that the rule is memoryless, and affine in what it learns.
func (p *Probe) Check() error {
	if err := p.CheckMemoryless(); err != nil {
		return err
	}
	for m, s := range p.systems(p.alpha) {
		if err := p.checkAffine(m.Transition, s); err != nil {
			return err
		}
	}
	return nil
}

// trials is how many random cases a check tries. Memory that takes longer to show is missed.
const trials = 2048

// CheckMemoryless compares a rule that has seen many transitions with a fresh one.
func (p *Probe) CheckMemoryless() error {
	seasoned := p.fresh()
	for trial := range trials {
		t, y := p.problem.Moves[p.random.IntN(len(p.problem.Moves))].Transition, p.randomPoint()
		change := p.change(seasoned, y, t, p.alpha)
		if (trial < 64 || trial%61 == 0) && !floats.Same(change, p.change(p.fresh(), y, t, p.alpha)) {
			return errors.New("the rule has a memory, such as a trace, so its mean cannot be derived: give its Method a Mean")
		}
	}
	return nil
}

// checkAffine tests that a transition's matrix gives the change at other points too.
func (p *Probe) checkAffine(t Transition, s theory.System) error {
	if p.rule.values.replaced {
		return errors.New("the rule calls SetWeights, so its mean cannot be derived: use Add or Ascend")
	}
	offset, slope := floats.Norm(s.G, 2), 1+mat.Norm(s.M, 2)
	for range 2 + 256/len(p.problem.Moves) {
		y := p.randomPoint()
		want := s.Drift(y)
		floats.Scale(p.alpha, want)
		if !(floats.Distance(p.change(p.rule, y, t, p.alpha), want, 2) <= 1e-9*p.alpha*(offset+slope*floats.Norm(y, 2))) {
			return errors.New("the rule is not affine in the weights, so it has no mean-update matrix")
		}
	}
	return nil
}

// randomPoint draws weights of many magnitudes, so that clipping shows.
func (p *Probe) randomPoint() []float64 {
	y, magnitude := make([]float64, p.Size()), math.Pow(10, 8*p.random.Float64()-2)
	for i := range y {
		y[i] = magnitude * p.random.NormFloat64()
	}
	return y
}

// average returns the mean of the transitions' updates.
func (p *Probe) average(alpha float64) theory.System {
	mean := theory.System{M: mat.NewDense(p.Size(), p.Size(), nil), G: make([]float64, p.Size())}
	for m, s := range p.systems(alpha) {
		floats.AddScaled(mean.M.RawMatrix().Data, m.Probability, s.M.RawMatrix().Data)
		floats.AddScaled(mean.G, m.Probability, s.G)
	}
	return mean
}

// systems yields each move, with its share of all steps as the Probability, and its own update:
// g is the change at zero, and a column of M is what one entry of y takes off it. That entry is
// huge, so that no reward drowns it in rounding. The System is reused.
func (p *Probe) systems(alpha float64) iter.Seq2[Move, theory.System] {
	const huge = 0x1p200
	return func(yield func(Move, theory.System) bool) {
		n := p.Size()
		y, entries := make([]float64, n), make([]float64, n*n)
		s := theory.System{M: mat.NewDense(n, n, entries), G: make([]float64, n)}
		for _, m := range p.problem.Moves {
			m.Probability *= p.problem.Visits[m.From]
			if m.Probability == 0 {
				continue
			}
			copy(s.G, p.change(p.rule, y, m.Transition, alpha))
			for j := range y {
				y[j] = huge
				for i, change := range p.change(p.rule, y, m.Transition, alpha) {
					entries[i*n+j] = (s.G[i] - change) / alpha / huge
				}
				y[j] = 0
			}
			floats.Scale(1/alpha, s.G)
			if !yield(m, s) {
				return
			}
		}
	}
}
