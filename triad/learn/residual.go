package learn

import (
	"errors"

	"gonum.org/v1/gonum/mat"

	"example.com/triadlab.git/triad/theory"
)

// The residual gradient is true gradient descent, so its mean is stable. With one sample it minimises
// the squared TD error, which noise in s′ biases. Equations cannot draw a second sample, so that form is in Go.
func init() {
	const name, twice = "residual-gradient", "double_sampled"
	Register(Method{
		Name: name, Summary: "descends the squared TD error, with the gradient through the target too",
		Source: "Baird 1995", Tasks: Prediction | Control, Uses: []string{"optimizer", "clip", "replay", "warmup", "priority"},
		Own: []Setting{{
			Name: twice, Default: false,
			Doc: "take ∇v(s′) at a second, independent successor, and so descend the Bellman error",
		}},
		Update:  "w += alpha*rho*delta*(x - gamma*x_next)",
		variant: func(c Config) (string, bool) { return "", c.Switch(twice) },
		New: func(s *Setup) Rule {
			if !s.Switch(twice) {
				return Lookup(name).newRule(s)
			}
			r := withTricks(s, func(l *learner) update { return doubleSampled{l, s.Resample} })
			return RuleFunc(r.Learn) // hides Sweep, which would draw the second successor at random
		},
		Mean: func(p *Problem, c Config) (Mean, error) {
			if !c.Switch(twice) {
				return Lookup(name).derivedMean(p, c)
			}
			return doubleSampledMean(p, c)
		},
		Title: func(c Config) string {
			if c.Switch(twice) {
				return "Residual gradient, two samples"
			}
			return "Residual gradient"
		},
		Check: func(c Config) error {
			switch {
			case c.Switch(twice) && c.Control:
				return errors.New("double sampling is for prediction")
			case c.Switch(twice) && c.Expected && c.Optimizer == "adam":
				return errors.New("expected double sampling does not combine with Adam")
			}
			return nil
		},
	})
}

// doubleSampled is w ← w + α ρ δ (∇v(s) − γ ∇v(s″)), where s″ is drawn under the target policy.
type doubleSampled struct {
	*learner
	resample func(from int) (to int, discount float64)
}

func (r doubleSampled) accumulate(t *Transition, alpha, share float64) {
	if t.Ratio != 0 {
		scale := share * alpha * t.Ratio * r.delta(t)
		to, discount := r.resample(t.From)
		r.optimizer.addGradient(scale, t.From)
		r.optimizer.addGradient(-discount*scale, to)
	}
}

// doubleSampledMean has M = Uᵀ D U and g = Uᵀ D r, for U = (I − P) Φ.
func doubleSampledMean(p *Problem, c Config) (Mean, error) {
	if c.Optimizer == "adam" {
		return Mean{}, errAdam
	}
	_, size := p.Features.Dims()
	errors := p.Errors(ratio)
	var weighted mat.Dense
	weighted.Apply(func(point, _ int, e float64) float64 { return p.Visits[point] * e }, errors)
	both := times(errors.T(), &weighted)
	return Mean{System: theory.System{M: mat.DenseCopyOf(both.Slice(0, size, 0, size)), G: mat.Col(nil, size, both)[:size]}}, nil
}
