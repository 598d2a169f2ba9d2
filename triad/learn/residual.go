package learn

import (
	"errors"

	"gonum.org/v1/gonum/mat"

	"example.com/triadlab.git/envs/sparse"
	"example.com/triadlab.git/triad/theory"
)

func init() {
	Register(Method{
		Name:     "residual-gradient",
		Summary:  "descends the squared TD error, with the gradient through the target too",
		Equation: "w ← w + α ρ δ (∇v(s) − γ ∇v(s′))",
		Source:   "Baird 1995",
		Tasks:    Prediction | Control,
		Uses:     []string{"optimizer", "replay"},
		Own: []Setting{{
			Name: "double_sampled", Default: false,
			Doc: "take ∇v(s′) at a second, independent successor, and so descend the Bellman error",
		}},
		New: newResidual,
		Title: func(c Config) string {
			if c.Switch("double_sampled") {
				return "Residual gradient, two samples"
			}
			return "Residual gradient"
		},
		Check: func(c Config) error {
			switch {
			case c.Switch("double_sampled") && c.Control:
				return errors.New("double sampling is for prediction")
			case c.Switch("double_sampled") && c.Expected && c.Optimizer == "adam":
				return errors.New("expected double sampling does not combine with Adam")
			}
			return nil
		},
		Mean:      residualMean,
		Remembers: func(c Config) bool { return c.Switch("double_sampled") || c.hasTricks() },
	})
}

// residual is TD with the gradient through the target too. It is true gradient descent, so its mean
// is stable. With one sample it minimises the squared TD error, which noise in s′ biases.
type residual struct {
	*learner
	resample func(from int) (to int, discount float64) // nil unless double sampled
}

func newResidual(s *Setup) Rule {
	if s.Switch("double_sampled") {
		r := withTricks(s, false, func(l *learner) update { return residual{l, s.Resample} })
		return RuleFunc(r.Learn) // hides Sweep, which would draw the second successor at random
	}
	s.IgnoresPolicy = true
	return withTricks(s, false, func(l *learner) update { return residual{learner: l} })
}

func (r residual) gather(t *Transition, rate float64) {
	if t.Ratio == 0 || rate == 0 {
		return
	}
	scale := rate * t.Ratio * t.deltaTo(r.bootstrap.value(t), r.values.Value(t.From))
	r.optimizer.add(t.From, scale)
	to, discount := t.To, t.Discount
	switch {
	case r.resample != nil:
		to, discount = r.resample(t.From)
	case discount == 0:
		return
	case r.bootstrap.policy != nil:
		to, _ = r.bootstrap.policy.Greedy(r.values, to)
	}
	r.optimizer.add(to, -discount*scale)
}

// residualMean is M = E[ρ (x − γx′)(x − γx′)ᵀ]. With two samples it is Uᵀ D U, for U = (I − P) Φ.
func residualMean(p *Problem, c Config) (Mean, error) {
	if c.Optimizer == "adam" {
		return Mean{}, errAdam
	}
	points, size := p.Features.Dims()
	errors := p.Errors(ratio)
	s := p.Project(p.Visits, errors)
	// That was E[ρ δ x]. Take off E[ρ δ γ x′], by gathering γρδ at the point where it arrives.
	arriving := mat.NewDense(points, size+1, nil)
	for _, m := range p.Moves {
		share, row := p.Visits[m.From]*m.Probability*m.Ratio*m.Discount, arriving.RawRowView(m.To)
		if c.Switch("double_sampled") {
			sparse.Dense(errors.RawRowView(m.From)).AddTo(row, share)
			continue
		}
		p.Features.Row(m.From).AddTo(row, share)
		p.Features.Row(m.To).AddTo(row, -share*m.Discount)
		row[size] += share * m.Reward
	}
	ones := make([]float64, points)
	for i := range ones {
		ones[i] = 1
	}
	through := p.Project(ones, arriving)
	sparse.Dense(through.G).AddTo(s.G, -1)
	return Mean{System: theory.System{M: combine(1, s.M, -1, through.M), G: s.G}}, nil
}
