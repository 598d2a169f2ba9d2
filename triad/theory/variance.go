package theory

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/triadlab.git/envs/sparse"
)

// Explodes reports whether Σ Sᵏ diverges on the marked states, for a non-negative S. If S holds
// the second moments of one step's factor on a return or a trace, the variance is then infinite.
func Explodes(s *sparse.Matrix, marked []bool) bool {
	iterations := min(100_000, 50+50_000_000/(1+len(marked)+s.NonZeros()))
	for block := range s.Blocks(marked) {
		if block.NonZeros() > 0 && reachesOne(block, iterations) {
			return true
		}
	}
	return false
}

// reachesOne reports whether an irreducible S has a spectral radius of at least 1. For a positive x
// the radius lies between the least and the greatest (Sx)ᵢ / xᵢ, and power iteration on I + S, which
// no periodic chain upsets, brings the two together. If time runs out, their mean under x decides.
func reachesOne(s *sparse.Matrix, iterations int) bool {
	const one = 1 - 1e-12
	n, _ := s.Dims()
	x, image, mean := slices.Repeat([]float64{1}, n), make([]float64, n), 0.0
	for range iterations {
		s.MulVec(image, x)
		least, greatest := math.Inf(1), 0.0
		for i := range x {
			if x[i] > 0 {
				least, greatest = min(least, image[i]/x[i]), max(greatest, image[i]/x[i])
			}
		}
		if least >= one || greatest < one {
			return least >= one
		}
		mean = floats.Sum(image) / floats.Sum(x)
		floats.Add(x, image)
		floats.Scale(1/floats.Sum(x), x)
	}
	return mean >= one
}
