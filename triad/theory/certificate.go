package theory

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Certified reports that no eigenvalue of M has a negative real part, by either of two sufficient
// conditions that cost far less than a spectrum. False says nothing.
func (s System) Certified() bool { return s.Dominant() || semidefinite(s.M) }

// slack forgives rounding, in units of the largest entry.
const slack = 2e-15

// Dominant reports that each diagonal entry is at least the sum of the sizes of the others in its
// row, which puts every Gershgorin disc in the right half-plane. Tables pass.
func (s System) Dominant() bool {
	m := s.M
	for i := range m.RawMatrix().Rows {
		row := m.RawRowView(i)
		if size := floats.Norm(row, 1); !(size <= (2+slack)*row[i] && size <= math.MaxFloat64) {
			return false
		}
	}
	return true
}

// semidefinite reports that xᵀMx ≥ 0 for every x, by eliminating M + Mᵀ.
// On-policy TD and gradient descent pass.
func semidefinite(m *mat.Dense) bool {
	n := m.RawMatrix().Rows
	sum, largest := make([]float64, n*n), 0.0
	for i := range n {
		for j := i; j < n; j++ {
			sum[i*n+j] = m.At(i, j) + m.At(j, i)
			largest = max(largest, math.Abs(sum[i*n+j]))
		}
	}
	for i := range n {
		pivot := sum[i*n+i] + slack*largest
		if !(pivot > 0 && pivot <= math.MaxFloat64) {
			return false
		}
		for j := i + 1; j < n; j++ {
			floats.AddScaled(sum[j*n+j:(j+1)*n], -sum[i*n+j]/pivot, sum[i*n+j:(i+1)*n])
		}
	}
	return true
}
