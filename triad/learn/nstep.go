package learn

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/triadlab.git/envs/sparse"
	"example.com/triadlab.git/internal/kernel"
)

// nStepMean is the mean of n-step TD, whose returns the stream makes. With a ridge η,
//
//	A = Φᵀ D (I − Pⁿ) Φ + η I,   g = Φᵀ D (I + P + … + Pⁿ⁻¹) r.
func nStepMean(p *Problem, c Config) (Mean, error) {
	if c.Control && c.OffPolicy {
		return Mean{}, errors.New("uncorrected n-step Q-learning mixes two policies, and has no matrix here")
	}
	mean := Mean{System: p.Project(p.Visits, p.nStepErrors(c.N))}
	addRidge(mean.M, c.Ridge)
	withoutNext := func() *mat.Dense {
		own := p.covariance(ratio)
		addRidge(own, c.Ridge)
		return own
	}
	return withTarget(mean, withoutNext, len(mean.G), c), nil
}

func addRidge(m *mat.Dense, ridge float64) {
	for i := range m.RawMatrix().Rows {
		m.Set(i, i, m.At(i, i)+ridge)
	}
}

// nStepErrors is Errors for n-step returns: (I + P + … + Pⁿ⁻¹) times the one-step errors E.
// It adds term by term until Pᵏ is negligible, and doubles instead where that is the cheaper.
func (p *Problem) nStepErrors(n int) *mat.Dense {
	oneStep := p.Errors(ratio)
	chain := p.targetChain()
	points, width := oneStep.Dims()
	doublingCost := 5 * math.Pow(float64(points), 3) // some 20 dense products, which vectorise
	affordable := int(doublingCost/float64(width*(chain.NonZeros()+points))) + 64

	sum, next := mat.DenseCopyOf(oneStep), make([]float64, points)
	survival := make([]float64, points) // Pᵏ 1, which bounds all later terms
	floats.AddConst(1, survival)
	for k := 1; k < n && kernel.MaxAbs(survival) > 0x1p-70; k++ {
		if k == affordable {
			return geometricSum(chain, oneStep, n)
		}
		sum = chain.Mul(sum)
		sum.Add(sum, oneStep)
		chain.MulVec(next, survival)
		survival, next = next, survival
	}
	return sum
}

// geometricSum returns Sₙ = (I + P + … + Pⁿ⁻¹) E in log n products, by Sₐ₊ᵦ = Sₐ + Pᵃ Sᵦ.
func geometricSum(chain *sparse.Matrix, e *mat.Dense, n int) *mat.Dense {
	power, block, sum := chain.Dense(), e, scaled(0, e) // Pᵃ and Sₐ, for a = 1, 2, 4, …
	for ; n > 0; n /= 2 {
		if n%2 == 1 {
			sum = addScaled(block, 1, times(power, sum))
		}
		power, block = times(power, power), addScaled(block, 1, times(power, block))
	}
	return sum
}
