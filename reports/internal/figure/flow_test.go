package figure

import (
	"math"
	"testing"
)

// With M = diag(−1, 2) and g = (0, 2), k steps of 0.001 from (1, 3) give (1.001ᵏ, 1 + 2 × 0.998ᵏ).
func TestMeanPathIsExactAtEveryStride(t *testing.T) {
	u := MeanUpdate{Matrix: [][]float64{{-1, 0}, {0, 2}}, Vector: []float64{0, 2}, Start: []float64{1, 3}, Step: 0.001}
	xs, ys := u.path()
	for i, x := range xs {
		k := math.Log(x) / math.Log(1.001)
		if math.Abs(k-math.Round(k)) > 1e-6 || math.Abs(ys[i]-1-2*math.Pow(0.998, k)) > 1e-9 {
			t.Fatalf("point %d is (%v, %v)", i, x, ys[i])
		}
	}
	if last := xs[len(xs)-1]; last < 5 {
		t.Errorf("the path ends at %v, before it shows the growth", last)
	}
}

// The matrices are block triangular, so their eigenvalues are those of the blocks. A 2 × 2 matrix
// has the sum of its eigenvalues as its trace, and their product as its determinant.
func TestLeastStablePlaneKeepsItsEigenvalues(t *testing.T) {
	for name, c := range map[string]struct {
		matrix       [][]float64
		sum, product float64
	}{
		"−1 and 0.5, past a zero": {[][]float64{{3, 1, 2, 1}, {0, -1, 4, 1}, {0, 0, 0, 1}, {0, 0, 0, 0.5}}, -0.5, -0.5},
		"−1 ± 2i":                 {[][]float64{{3, 1, 2}, {0, -1, 4}, {0, -1, -1}}, -2, 5},
	} {
		n := len(c.matrix)
		m := MeanUpdate{Matrix: c.matrix, Vector: make([]float64, n), Start: make([]float64, n)}.leastStable().Matrix
		if len(m) != 2 || !near([]float64{m[0][0] + m[1][1], m[0][0]*m[1][1] - m[0][1]*m[1][0]}, []float64{c.sum, c.product}) {
			t.Errorf("%s: got %v", name, m)
		}
	}
}
