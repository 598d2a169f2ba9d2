package theory

import (
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"
)

// Identity returns the n × n identity.
func Identity(n int) *mat.Dense {
	identity := mat.NewDense(n, n, nil)
	for i := range n {
		identity.Set(i, i, 1)
	}
	return identity
}

// factorize overwrites a with its LU factors, and returns a function that replaces b by a⁻¹b.
// If a is singular, that is not finite. It also reports whether the determinant is positive.
func factorize(a *mat.Dense) (divide func(b *mat.Dense), positive bool) {
	pivots := make([]int, a.RawMatrix().Rows)
	lapack64.Getrf(a.RawMatrix(), pivots)
	positive = true
	for i, pivot := range pivots {
		if (pivot != i) != (a.At(i, i) < 0) {
			positive = !positive
		}
	}
	return func(b *mat.Dense) {
		raw := b.RawMatrix()
		if raw.Stride > 1 {
			lapack64.Getrs(blas.NoTrans, a.RawMatrix(), raw, pivots)
			return
		}
		// Getrs would make a call for each single product.
		lu, x := a.RawMatrix(), blas64.Vector{N: raw.Rows, Inc: 1, Data: raw.Data}
		for i, pivot := range pivots {
			x.Data[i], x.Data[pivot] = x.Data[pivot], x.Data[i]
		}
		blas64.Trsv(blas.NoTrans, blas64.Triangular{Uplo: blas.Lower, Diag: blas.Unit, N: lu.Rows, Stride: lu.Stride, Data: lu.Data}, x)
		blas64.Trsv(blas.NoTrans, blas64.Triangular{Uplo: blas.Upper, Diag: blas.NonUnit, N: lu.Rows, Stride: lu.Stride, Data: lu.Data}, x)
	}, positive
}

func times(a, b mat.Matrix) *mat.Dense {
	var product mat.Dense
	product.Mul(a, b)
	return &product
}

func column(values []float64) *mat.Dense { return mat.NewDense(len(values), 1, values) }

func mulVec(m mat.Matrix, x []float64) []float64 {
	var product mat.VecDense
	product.MulVec(m, mat.NewVecDense(len(x), x))
	return product.RawVector().Data
}

func absolute(m *mat.Dense) *mat.Dense {
	sizes := mat.DenseCopyOf(m)
	for i, entry := range sizes.RawMatrix().Data {
		sizes.RawMatrix().Data[i] = math.Abs(entry)
	}
	return sizes
}

func finite(values []float64) bool {
	for _, v := range values {
		if !(math.Abs(v) <= math.MaxFloat64) {
			return false
		}
	}
	return true
}
