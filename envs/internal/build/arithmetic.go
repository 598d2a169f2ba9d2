package build

// An environment must be the same on every processor, bit for bit, since its digest names its
// results. So its numbers are summed in a fixed order, which gonum does not promise, and a product
// that is added to is first rounded with float64(), which keeps Go from fusing the two.

// Sum adds x from left to right.
func Sum(x []float64) (sum float64) {
	for _, term := range x {
		sum += term
	}
	return sum
}

// Dot returns x·y, from four partial sums.
func Dot(x, y []float64) float64 {
	var sums [4]float64
	for i := range x {
		lane := i % 4
		if i >= len(x)/4*4 {
			lane = 0
		}
		sums[lane] += float64(x[i] * y[i])
	}
	return (sums[0] + sums[2]) + (sums[1] + sums[3])
}

// Divide divides each element of x. Multiplying by the reciprocal would round twice.
func Divide(x []float64, divisor float64) {
	for i := range x {
		x[i] /= divisor
	}
}
