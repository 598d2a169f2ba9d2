package learn

import (
	"gonum.org/v1/gonum/mat"

	"example.com/triadlab.git/envs/sparse"
	"example.com/triadlab.git/triad/theory"
)

// A Problem is the distribution of the transitions that a learner sees.
//
// In the equations of this package, D = diag(Visits), Φ is Features, P is the target policy's
// chain with the discount multiplied in, and r is its expected reward.
type Problem struct {
	Visits   []float64 // by point; sums to 1
	Moves    []Move
	Features *sparse.Matrix // ∇v, a row for each point
	// Target and Behavior hold π(a|s) and b(a|s) for each pair, in control.
	Target, Behavior []float64
	States           []int // the state of each pair, in control
}

// A Move is a transition with its probability, given From.
type Move struct {
	Transition
	Probability float64
	// Ends reports that the next step does not go on from To: a new episode starts, or a state is drawn afresh.
	Ends bool
}

// share returns the share of all steps that make the move.
func (p *Problem) share(m *Move) float64 { return p.Visits[m.From] * m.Probability }

func (p *Problem) state(point int) int {
	if p.States == nil {
		return point
	}
	return p.States[point]
}

// A Mean is a linear learner's mean update, with what else is needed to read it.
type Mean struct {
	theory.System
	// Period is the number of steps that one application of the System spans, if more than one.
	// A method with a step size then applies it with a step of Period × α.
	Period int
	// SmallStep is the limit of the System as α → 0, if the System depends on α.
	SmallStep *theory.System
	// Mirrored marks a second vector that starts as a copy of the weights, and not at zero.
	Mirrored bool
	// Direct marks a method that solves for the fixed point, and so reaches it, stable or not.
	Direct bool
	// Moments holds the expected square of the factor by which a step carries the trace along.
	Moments *sparse.Matrix
}

// Chain returns the matrix of Σ probability × factor over the moves between each two points.
func (p *Problem) Chain(factor func(*Transition) float64) *sparse.Matrix {
	entries := make([]sparse.Entry, 0, len(p.Moves))
	for i := range p.Moves {
		if m := &p.Moves[i]; m.Discount != 0 {
			entries = append(entries, sparse.Entry{Row: m.From, Col: m.To, Value: m.Probability * factor(&m.Transition)})
		}
	}
	return sparse.New(len(p.Visits), len(p.Visits), entries)
}

// targetChain returns P.
func (p *Problem) targetChain() *sparse.Matrix {
	return p.Chain(func(t *Transition) float64 { return t.Ratio * t.Discount })
}

// Errors returns the matrix [U | r] for which the expected weighted TD error at each point,
// E[weight × δ], is r − U w. With ρ as the weight, U = (I − P) Φ.
func (p *Problem) Errors(weight func(*Transition) float64) *mat.Dense {
	points, size := p.Features.Dims()
	errors := mat.NewDense(points, size+1, nil)
	own := make([]float64, points)
	for i := range p.Moves {
		m := &p.Moves[i]
		if share := m.Probability * weight(&m.Transition); share != 0 {
			row := errors.RawRowView(m.From)
			own[m.From] += share
			row[size] += share * m.Reward
			p.Features.Row(m.To).AddTo(row, -share*m.Discount)
		}
	}
	for point, share := range own {
		p.Features.Row(point).AddTo(errors.RawRowView(point), share)
	}
	return errors
}

// Project returns the System with M = Φᵀ diag(weighting) U and g = Φᵀ diag(weighting) r,
// from errors = [U | r].
func (p *Problem) Project(weighting []float64, errors *mat.Dense) theory.System {
	_, size := p.Features.Dims()
	s := theory.System{M: mat.NewDense(size, size, nil), G: make([]float64, size)}
	for point, d := range weighting {
		if d == 0 {
			continue
		}
		x, row := p.Features.Row(point), errors.RawRowView(point)
		for k, i := range x.Index() {
			sparse.Dense(row[:size]).AddTo(s.M.RawRowView(int(i)), d*x.Value()[k])
			s.G[i] += d * x.Value()[k] * row[size]
		}
	}
	return s
}

// covariance returns C = Φᵀ D Φ, with each point counting by the mean weight of its moves. With ρ as
// the weight that is 1, unless a dataset lacks some of the target's actions there.
func (p *Problem) covariance(weight func(*Transition) float64) *mat.Dense {
	points, size := p.Features.Dims()
	features := mat.NewDense(points, size+1, nil)
	for point := range points {
		p.Features.Row(point).AddTo(features.RawRowView(point), 1)
	}
	weights := make([]float64, points)
	for _, m := range p.Moves {
		weights[m.From] += p.Visits[m.From] * m.Probability * weight(&m.Transition)
	}
	return p.Project(weights, features).M
}

// ratio returns ρ: the usual weight of a TD error.
func ratio(t *Transition) float64 { return t.Ratio }

// addScaled returns x + b y.
func addScaled(x mat.Matrix, b float64, y mat.Matrix) *mat.Dense {
	sum := scaled(b, y)
	sum.Add(x, sum)
	return sum
}

func scaled(a float64, x mat.Matrix) *mat.Dense {
	var product mat.Dense
	product.Scale(a, x)
	return &product
}

func times(x, y mat.Matrix) *mat.Dense {
	var product mat.Dense
	product.Mul(x, y)
	return &product
}

func column(values []float64) *mat.Dense { return mat.NewDense(len(values), 1, values) }
