package learn

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/mat"

	"example.com/triadlab.git/envs/sparse"
	"example.com/triadlab.git/internal/kernel"
)

func init() {
	Register(Method{
		Name:       "lstd",
		Summary:    "least-squares TD: solves for TD's fixed point, whether or not TD would reach it",
		Equation:   "z ← ρ (γλ z + x),  with x and x′ the features of s and s′\nA ← A + z (x − γ x′)ᵀ\nc ← c + r z\nw = (A + ε I)⁻¹ c",
		Source:     "Bradtke and Barto 1996; Boyan 2002",
		Uses:       []string{"lambda"},
		Own:        []Setting{{Name: "epsilon", Doc: "ε, added to the diagonal of A", Default: 0.01, Min: 1e-12, Max: math.Inf(1)}},
		Batch:      true,
		MaxWeights: 1000,
		New:        newLeastSquares,
		Title:      func(c Config) string { return withLambda("LSTD", c) },
		Mean: func(p *Problem, c Config) (Mean, error) {
			mean, err := Lookup("td").Mean(p, c)
			mean.Direct = true
			return mean, err
		},
	})
}

// leastSquares is LSTD(λ), with the trace z ← ρ (γλ z + x).
type leastSquares struct {
	*Setup
	z          *Trace
	transposed *mat.Dense // (A + ε I)ᵀ, so that a step adds z to a few rows
	c          []float64

	terms   []kernel.Op // of dense features: z (x − γx′)ᵀ, each linked to the one before
	pending int         // how many of them A still lacks
}

// lstdTerms is how many dense terms are added in one pass over A, which may not fit the cache.
const lstdTerms = 16

func newLeastSquares(s *Setup) Rule {
	size := len(s.Values.Weights())
	r := &leastSquares{Setup: s, z: s.Trace(), transposed: mat.NewDense(size, size, nil), c: make([]float64, size)}
	addRidge(r.transposed, s.Number("epsilon"))
	return r
}

func (r *leastSquares) Learn(t *Transition, _ float64) {
	x := r.Values.Gradient(t.From)
	z := r.z.Update(t.Ratio, t.Ratio, x)
	r.z.Fade(t.Discount * r.Lambda)
	if t.Ratio == 0 {
		return
	}
	z.AddTo(r.c, t.Reward)
	if next := r.Values.Gradient(t.To); x.Index() == nil {
		r.queue(z.Value(), x.Value(), t.Discount, next.Value())
	} else {
		r.addOuter(1, x, z)
		r.addOuter(-t.Discount, next, z)
	}
}

func (r *leastSquares) addOuter(scale float64, x, z sparse.Vector) {
	for k, row := range x.Index() {
		z.AddTo(r.transposed.RawRowView(int(row)), scale*x.Value()[k])
	}
}

func (r *leastSquares) queue(z, x []float64, discount float64, next []float64) {
	if r.terms == nil {
		r.terms = kernel.OuterTerms(r.transposed.RawMatrix().Data, len(x), lstdTerms)
	}
	term := &r.terms[r.pending]
	copy(term.A, z)
	copy(term.B, x)
	kernel.Axpy(-discount, next, term.B)
	r.pending++
	if r.pending == len(r.terms) {
		r.flush()
	}
}

func (r *leastSquares) flush() {
	if r.pending > 0 {
		kernel.Ops.AddOuter(&r.terms[r.pending-1])
		r.pending = 0
	}
}

// Solve leaves the weights as they were while the matrix is exactly singular.
func (r *leastSquares) Solve() {
	r.flush()
	var w mat.VecDense
	var condition mat.Condition
	err := w.SolveVec(r.transposed.T(), mat.NewVecDense(len(r.c), r.c))
	if err == nil || errors.As(err, &condition) && !math.IsInf(float64(condition), 0) {
		r.Values.SetWeights(w.RawVector().Data)
	}
}
