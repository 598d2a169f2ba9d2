package hunt

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
)

// drawShares fills p with a distribution drawn uniformly, and mixes in some of the uniform one.
func drawShares(r *rand.Rand, p []float64, uniform float64) {
	for i := range p {
		p[i] = r.ExpFloat64()
	}
	mixUniform(p, uniform)
}

// nudgeShares multiplies each share by a random factor, and keeps at least so much uniform.
func nudgeShares(r *rand.Rand, p []float64, uniform float64) {
	spread := 3 * r.Float64()
	for i := range p {
		p[i] = max(p[i]-uniform/float64(len(p)), uniform/100) * math.Exp(spread*r.NormFloat64())
	}
	mixUniform(p, uniform)
}

func mixUniform(p []float64, uniform float64) {
	floats.Scale((1-uniform)/floats.Sum(p), p)
	floats.AddConst(uniform/float64(len(p)), p)
}

// roundings lists the parts into which 1 is cut, from fine to coarse. Rounding costs
// instability, and in that order every number is shortened a little before any is shortened a lot.
var roundings = []float64{10_000, 1000, 100, 20, 10, 4, 2, 1}

// roundShares makes each share a positive multiple of 1/parts, or all equal if parts are too few.
func roundShares(p []float64, parts float64) {
	if parts <= float64(len(p)) {
		clear(p)
		floats.AddConst(1/float64(len(p)), p)
		return
	}
	for i := range p {
		p[i] = max(math.Round(p[i]*parts), 1)
	}
	for floats.Sum(p) != parts {
		p[floats.MaxIdx(p)] += math.Copysign(1, parts-floats.Sum(p))
	}
	for i := range p {
		p[i] /= parts
	}
}
