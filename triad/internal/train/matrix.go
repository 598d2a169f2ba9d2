package train

import (
	"errors"
	"fmt"

	"example.com/triadlab.git/approx"
	"example.com/triadlab.git/envs/sparse"
	"example.com/triadlab.git/internal/kernel"
	"example.com/triadlab.git/triad/internal/cell"
	"example.com/triadlab.git/triad/learn"
	"example.com/triadlab.git/triad/theory"
)

// maxMatrix is the most rows of a matrix that is applied at every step.
const maxMatrix = 1000

// A matrixRule makes the expected update y ← y + α (g − M y) from a method's Mean.
//
// On a network, M is taken for a table instead. Its drift
// is then each point's share of the update: w ← w + α Σ (g − M v)(s) ∇v(s).
type matrixRule struct {
	*learn.Setup
	method       *learn.Method
	approximator *cell.Approximator

	problem  *learn.Problem // the Problem that mean was computed for
	mean     learn.Mean
	byPoint  bool
	y, drift []float64
	terms    []approx.Term
	previous []float64
}

func (r *matrixRule) sweep(p *learn.Problem, alpha float64) error {
	if p != r.problem {
		if err := r.prepare(p); err != nil {
			return err
		}
	}
	switch {
	case r.mean.Direct:
	case r.byPoint:
		r.stepByPoint(alpha)
	default:
		if r.method.Batch {
			alpha = 1
		}
		size := copy(r.y, r.Values.Weights())
		r.findDrift()
		kernel.Axpy(alpha, r.drift, r.y)
		r.Values.Add(alpha, sparse.Dense(r.drift[:size]))
	}
	return nil
}

func (r *matrixRule) findDrift() {
	for i, g := range r.mean.G {
		r.drift[i] = g - kernel.Dot(r.mean.M.RawRowView(i), r.y)
	}
}

func (r *matrixRule) stepByPoint(alpha float64) {
	cell.ReadValues(r.y, r.Values)
	r.findDrift()
	r.terms, r.previous = r.terms[:0], append(r.previous[:0], r.Values.Weights()...)
	for point, drift := range r.drift {
		r.terms = append(r.terms, approx.Term{Point: point, Scale: alpha * drift})
	}
	r.Values.Ascend(r.terms)
	if r.Ridge > 0 {
		r.Values.Add(-alpha*r.Ridge, sparse.Dense(r.previous))
	}
}

func (r *matrixRule) prepare(p *learn.Problem) (err error) {
	r.problem, r.byPoint = p, p.Features == nil
	if !r.byPoint {
		if err = r.takeMean(p, r.Config); err != nil {
			return err
		}
	} else {
		table, config := *p, r.Config
		table.Features, config.Ridge = sparse.Identity(r.approximator.Points), 0
		if err = r.takeMean(&table, config); err != nil {
			return err
		}
		if len(r.mean.G) != r.approximator.Points {
			return errors.New("this rule has a mean only for a table or linear features")
		}
	}
	if r.y == nil {
		r.y, r.drift = make([]float64, len(r.mean.G)), make([]float64, len(r.mean.G))
	}
	if r.mean.Direct {
		return r.solve()
	}
	return nil
}

func (r *matrixRule) takeMean(p *learn.Problem, c learn.Config) (err error) {
	if _, size := p.Features.Dims(); size > maxMatrix {
		return fmt.Errorf("it needs a dense matrix of %d rows, above the limit of %d", size, maxMatrix)
	}
	r.mean, err = r.method.Mean(p, c)
	return err
}

func (r *matrixRule) solve() error {
	analysis, err := theory.Analyze(r.mean.System, nil)
	if err != nil {
		return err
	}
	if analysis.FixedPoint == nil {
		return errors.New("there is no fixed point to solve for")
	}
	r.Values.SetWeights(analysis.FixedPoint[:r.approximator.Size()])
	return nil
}
