package theory

import (
	"iter"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// MaxMeanSquareSize is the largest M given a mean-square analysis, which takes size⁶ steps.
const MaxMeanSquareSize = 24

// MaxAlphaMeanSquare returns the step size below which the weights keep a finite variance, when
// each step draws its own matrix Mₜ independently. The samples yield each Mₜ with its probability.
//
// The second moment moves by X ← X − α H(X) + α² F(X), with H(X) = MX + XMᵀ and F(X) = E[Mₜ X Mₜᵀ].
// For a stable M, H⁻¹F keeps matrices positive definite, and the limit is 1 over its largest eigenvalue.
func (a *Analysis) MaxAlphaMeanSquare(samples iter.Seq2[float64, *mat.Dense]) float64 {
	if limit := a.MaxAlpha(); limit == 0 || a.span.lift == nil {
		return limit
	}
	reduced, n := a.span.reduce(a.system.M), len(a.span.rows)
	size := n * (n + 1) / 2
	h, f := mat.NewDense(size, size, nil), mat.NewDense(size, size, nil)
	addSandwich(h, 1, reduced, Identity(n))
	addSandwich(h, 1, Identity(n), reduced)
	for probability, sample := range samples {
		m := a.span.reduce(sample)
		addSandwich(f, probability, m, m)
	}
	growth := solve(h, f)
	if !finite(growth.RawMatrix().Data) {
		return math.NaN()
	}
	x, next, eigenvalue := make([]float64, size), make([]float64, size), 0.0
	for i := range n {
		x[i*(i+1)/2+i] = 1 // the identity
	}
	for range 10000 {
		for i := range next {
			next[i] = floats.Dot(growth.RawRowView(i), x)
		}
		previous := eigenvalue
		eigenvalue = floats.Norm(next, 2)
		floats.ScaleTo(x, 1/eigenvalue, next)
		if !(math.Abs(eigenvalue-previous) > 1e-11*eigenvalue) {
			break
		}
	}
	return 1 / eigenvalue
}

// addSandwich adds the map X → scale · a X bᵀ, on lower triangles of symmetric X packed by rows.
func addSandwich(dst *mat.Dense, scale float64, a, b *mat.Dense) {
	n, _ := a.Dims()
	for i := range n {
		for j := range i + 1 {
			ai, bj, row := a.RawRowView(i), b.RawRowView(j), dst.RawRowView(i*(i+1)/2+j)
			for k := range n {
				packed := row[k*(k+1)/2:]
				for l := range k {
					packed[l] += scale * (ai[k]*bj[l] + ai[l]*bj[k])
				}
				packed[k] += scale * ai[k] * bj[k]
			}
		}
	}
}
