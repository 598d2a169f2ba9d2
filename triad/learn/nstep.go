package learn

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/triadlab.git/envs/sparse"
	"example.com/triadlab.git/internal/kernel"
)

// nStepErrors is Errors for n-step returns: (I + P + … + Pⁿ⁻¹) times the one-step errors E.
// It adds term by term until Pᵏ is negligible, and doubles instead where that is the cheaper.
func (p *Problem) nStepErrors(n int) *mat.Dense {
	oneStep := p.Errors(ratio)
	if n <= 1 {
		return oneStep
	}
	chain := p.targetChain()
	points, width := oneStep.Dims()
	doublingCost := 40 * float64(points) * float64(points) * float64(points) / 8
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
			sum = combine(1, block, 1, times(power, sum))
		}
		power, block = times(power, power), combine(1, block, 1, times(power, block))
	}
	return sum
}
