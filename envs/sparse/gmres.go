package sparse

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// gmres solves (I − k) x = b in place by the generalized minimal residual method (Saad and
// Schultz 1986), preconditioned on the right. It iterates until only rounding is left of the
// residual. If progress stalls before that, it reports false and leaves b as it was.
func gmres(k *Matrix, precondition func([]float64), b []float64) bool {
	const goal, restart = 2e-16, 60
	n := len(b)
	// Residuals are relative to the solution. The longer the rows, the more rounding is left in one.
	enough := max(1e-14, goal*float64(k.NonZeros()/n))
	apply := func(dst, x []float64) {
		k.MulVec(dst, x)
		floats.SubTo(dst, x, dst)
	}
	x, z := make([]float64, n), make([]float64, n)
	basis := [][]float64{make([]float64, n)}
	for previous := math.Inf(1); ; {
		apply(z, x)
		residual := floats.Norm(floats.SubTo(basis[0], b, z), 2)
		size := floats.Norm(x, 2) + floats.Norm(b, 2)
		stalled := !(residual < 0.8*previous)
		if residual <= goal*size || stalled && residual <= enough*size {
			copy(b, x)
			return true
		}
		if stalled {
			return false
		}
		previous = residual
		floats.Scale(1/residual, basis[0])

		// Arnoldi's process, with Givens rotations keeping the small least-squares problem triangular.
		var columns [][]float64
		var cos, sin [restart]float64
		g := [restart + 1]float64{residual}
		for j := 0; j < restart && math.Abs(g[j]) > max(goal*size/4, 1e-12*residual); j++ {
			if len(basis) == j+1 {
				basis = append(basis, make([]float64, n))
			}
			next, h := basis[j+1], make([]float64, j+1)
			copy(z, basis[j])
			precondition(z)
			apply(next, z)
			for i := range h {
				h[i] = floats.Dot(next, basis[i])
				floats.AddScaled(next, -h[i], basis[i])
			}
			length := floats.Norm(next, 2)
			floats.Scale(1/length, next) // if the length is 0, so is g[j+1], and next goes unused
			for i := range j {
				h[i], h[i+1] = cos[i]*h[i]+sin[i]*h[i+1], cos[i]*h[i+1]-sin[i]*h[i]
			}
			r := math.Hypot(h[j], length)
			cos[j], sin[j], h[j] = h[j]/r, length/r, r
			g[j], g[j+1] = cos[j]*g[j], -sin[j]*g[j]
			columns = append(columns, h)
		}
		clear(z)
		for j, h := range slices.Backward(columns) {
			y := g[j] / h[j]
			floats.AddScaled(g[:j], -y, h[:j])
			floats.AddScaled(z, y, basis[j])
		}
		precondition(z)
		floats.Add(x, z)
	}
}
