package predict

import (
	"math"
	"math/cmplx"

	"gonum.org/v1/gonum/mat"

	"example.com/triadlab.git/triad/internal/cell"
)

// A LocalUpdate is the mean update of a network with its gradients and greedy policy held as they are.
type LocalUpdate struct {
	field *networkField
}

// LocalCost returns the cost of one LeastEigenvalue.
func LocalCost(c *cell.Cell) float64 {
	points := float64(c.Approximator.Points)
	return 1e-5 + policyCost(c, c.Approximator.Points) + flop*points*points*float64(c.Approximator.Size())/2 + 6e-9*points*points*points
}

// NewLocalUpdate fails where a network's mean flow is not known.
func NewLocalUpdate(c *cell.Cell) (*LocalUpdate, error) {
	f := newForecast(c, nil)
	f.Greedy = FirstGreedy(c)
	field, err := newNetworkField(f)
	return &LocalUpdate{field}, err
}

// LeastEigenvalue returns the least real part among the non-zero eigenvalues of Jᵀ T J at the
// weights w, which are those of T K. It is 0 if there are none, and NaN if they cannot be found.
func (u *LocalUpdate) LeastEigenvalue(w []float64) float64 {
	n := u.field
	n.values.SetWeights(w)
	mean, err := n.tables.get(greedyIn(n.forecast.cell.Task, cell.ReadValues(make([]float64, n.points), n.values)))
	if err != nil {
		return math.NaN()
	}
	_, tangent := n.tangentKernel()
	local := mean.t.Mul(tangent)
	for i := range local.RawMatrix().Rows {
		local.Set(i, i, local.At(i, i)+n.decay[i/n.points])
	}
	var eigen mat.Eigen
	size := mat.Norm(local, 2)
	if !(size <= math.MaxFloat64) || !eigen.Factorize(local, mat.EigenNone) { // which would not return from a NaN
		return math.NaN()
	}
	least := math.Inf(1)
	for _, m := range eigen.Values(nil) {
		if cmplx.Abs(m) > 1e-7*size { // a repeated zero is blurred by the root of the rounding error
			least = min(least, real(m))
		}
	}
	if math.IsInf(least, 1) {
		return 0
	}
	return least
}
