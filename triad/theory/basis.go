package theory

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"
)

// rounding is the share of a sum's terms below which the sum is taken for zero. Rounding itself
// is near 10⁻¹⁶ of them.
const rounding = 1e-13

// Range returns orthonormal columns that span the columns of m. It returns nil for a zero matrix.
func Range(m mat.Matrix) *mat.Dense {
	qr := mat.DenseCopyOf(m)
	_, tau, rank := pivotedQR(qr, 0)
	if rank == 0 {
		return nil
	}
	rows, cols := qr.Dims()
	basis, work := mat.DenseCopyOf(qr.Slice(0, rows, 0, rank)), make([]float64, 35*(cols+1))
	lapack64.Orgqr(basis.RawMatrix(), tau[:rank], work, len(work))
	return basis
}

// pivotedQR factorises m in place, and returns the order of its columns, the reflectors and its
// rank. Rounding is judged against the largest column, or against size if that is greater.
func pivotedQR(m *mat.Dense, size float64) (order []int, tau []float64, rank int) {
	rows, cols := m.Dims()
	order, tau = make([]int, cols), make([]float64, min(rows, cols))
	for j := range order {
		order[j] = -1 // free to move
	}
	work := make([]float64, 35*(cols+1)) // LAPACK's optimum for blocks of 32
	lapack64.Geqp3(m.RawMatrix(), order, tau, work, len(work))
	for rank < len(tau) && math.Abs(m.At(rank, rank)) > rounding*max(size, math.Abs(m.At(0, 0))) {
		rank++
	}
	return order, tau, rank
}

// A restriction describes the range of a square matrix M by some independent rows, of which the
// others are combinations: M = lift × M[rows]. The smaller matrix M[rows] × lift then has the
// non-zero eigenvalues of M. Unlike an orthonormal basis, this never adds a tiny row, such as that
// of a rarely visited state, to a large one.
type restriction struct {
	rows []int
	lift *mat.Dense // nil if M is zero
}

// restrict finds the range of m, whose entries were summed from terms of the given sizes.
func restrict(m, terms *mat.Dense) restriction {
	// Scale the rows, then the columns, so that the terms of each reach 1. Rounding is then as
	// large in one entry as in another.
	n, _ := m.Dims()
	rowSizes, columnSizes := rowSizes(terms), make([]float64, n)
	for i, size := range rowSizes {
		for j, term := range terms.RawRowView(i) {
			columnSizes[j] = max(columnSizes[j], term/size)
		}
	}
	transposed := mat.NewDense(n, n, nil)
	for i, size := range rowSizes {
		for j, entry := range m.RawRowView(i) {
			if entry != 0 {
				transposed.Set(j, i, entry/size/columnSizes[j])
			}
		}
	}

	order, _, rank := pivotedQR(transposed, 1)
	if rank == 0 {
		return restriction{}
	}
	r := restriction{order[:rank], mat.NewDense(n, rank, nil)}
	for k, row := range r.rows {
		r.lift.Set(row, k, 1)
	}
	// Back substitution in the triangular factor gives each other row in terms of those.
	factors := make([]float64, rank)
	for j := rank; j < n; j++ {
		for k := rank - 1; k >= 0; k-- {
			upper := transposed.RawRowView(k)
			factors[k] = (upper[j] - floats.Dot(upper[k+1:rank], factors[k+1:])) / upper[k]
			if math.Abs(factors[k]) > rounding {
				r.lift.Set(order[j], k, factors[k]*rowSizes[order[j]]/rowSizes[order[k]])
			}
		}
	}
	return r
}

// rowSizes returns the largest absolute entry of each row, and 1 for a row of zeros.
func rowSizes(m *mat.Dense) []float64 {
	sizes := make([]float64, m.RawMatrix().Rows)
	for i := range sizes {
		sizes[i] = floats.Norm(m.RawRowView(i), math.Inf(1))
		if sizes[i] == 0 {
			sizes[i] = 1
		}
	}
	return sizes
}

// pick returns m[rows].
func (r restriction) pick(m *mat.Dense) *mat.Dense {
	picked := mat.NewDense(len(r.rows), m.RawMatrix().Cols, nil)
	for k, row := range r.rows {
		picked.SetRow(k, m.RawRowView(row))
	}
	return picked
}

// reduce returns m[rows] × lift.
func (r restriction) reduce(m *mat.Dense) *mat.Dense { return times(r.pick(m), r.lift) }

// LeastSquares returns a⁺b, for a symmetric a and columns b in its range: the solution of a x = b
// that has the least norm.
func LeastSquares(a, b mat.Matrix) *mat.Dense {
	m := mat.DenseCopyOf(a)
	if finite(m.RawMatrix().Data) {
		if r := restrict(m, absolute(m)); r.lift != nil {
			return times(r.lift, solve(r.reduce(m), r.pick(mat.DenseCopyOf(b))))
		}
	}
	rows, cols := b.Dims()
	return mat.NewDense(rows, cols, nil)
}

// solve returns a⁻¹b. It scales each row to 1 first, so that a tiny one may be a pivot.
func solve(a, b *mat.Dense) *mat.Dense {
	lu, x, sizes := mat.DenseCopyOf(a), mat.DenseCopyOf(b), rowSizes(a)
	for i, size := range sizes {
		floats.Scale(1/size, lu.RawRowView(i))
		floats.Scale(1/size, x.RawRowView(i))
	}
	divide, _ := factorize(lu)
	divide(x)
	return x
}
