package learn

import (
	"gonum.org/v1/gonum/mat"

	"example.com/triadlab.git/triad/theory"
)

// withTarget returns the mean of a rule whose v(s′) comes from a second set of weights u: a target
// network or a twin. If A is the rule's matrix, and C what is left of it without v(s′), the update is
// g − C y − (A − C) u. The first size entries of y are the weights. For TD, C = Φᵀ D Φ.
func withTarget(mean Mean, withoutNext func() *mat.Dense, size int, c Config) Mean {
	if !c.hasTarget() && !c.Double || c.Inverse { // while the policy holds, inverse double is the plain rule
		return mean
	}
	plain, own := mean.System, withoutNext()
	if mean.SmallStep == nil && c.hasTarget() { // as α → 0 the target keeps up
		mean.SmallStep = &plain
	}
	switch {
	case c.Polyak > 0:
		mean.System, mean.Mirrored = polyakMean(plain, own, size, c), true
	case c.TargetPeriod > 0:
		mean.System, mean.Period = periodicMean(plain, own, c), c.TargetPeriod
	default:
		mean.System, mean.Mirrored = twinsMean(plain, own, size), true
	}
	return mean
}

func zeroSystem(n int) theory.System {
	return theory.System{M: mat.NewDense(n, n, nil), G: make([]float64, n)}
}

// place writes share times one learner's update into a larger System. Its weights lie from wAt on,
// its target's from uAt on, and the rest of what it learns from restAt on.
func place(into, plain theory.System, own *mat.Dense, share float64, size, wAt, uAt, restAt int) {
	at := func(i int) int {
		if i < size {
			return wAt + i
		}
		return restAt + i - size
	}
	for i, g := range plain.G {
		into.G[at(i)] = share * g
		for j := range plain.G {
			into.M.Set(at(i), at(j), share*own.At(i, j))
		}
		for j := range size {
			into.M.Set(at(i), uAt+j, share*(plain.M.At(i, j)-own.At(i, j)))
		}
	}
}

// twinsMean follows both estimators. Each learns half of the time, with the other as its target.
func twinsMean(plain theory.System, own *mat.Dense, size int) theory.System {
	both := zeroSystem(2 * len(plain.G))
	place(both, plain, own, 0.5, size, 0, size, 2*size)
	place(both, plain, own, 0.5, size, size, 0, size+len(plain.G))
	return both
}

// polyakMean follows (w, u) and the rest. After the step Δw, u ← u + τ (w + Δw − u).
func polyakMean(plain theory.System, own *mat.Dense, size int, c Config) theory.System {
	s := zeroSystem(len(plain.G) + size)
	place(s, plain, own, 1, size, 0, size, 2*size)
	for i := range size {
		row := s.M.RawRowView(size + i)
		for j, entry := range s.M.RawRowView(i) {
			row[j] = c.Polyak * entry
		}
		row[i] -= c.Polyak / c.Alpha
		row[size+i] += c.Polyak / c.Alpha
		s.G[size+i] = c.Polyak * s.G[i]
	}
	return s
}

// periodicMean spans the K steps between two copies. With u fixed, the k-th step is the first
// times (I − αC)ᵏ, so the period's mean step is S (g − A y) with S = Σ (I − αC)ᵏ / K.
func periodicMean(plain theory.System, own *mat.Dense, c Config) theory.System {
	// In the null space of C the sum would only add up rounding K times over. So if no update
	// moves there, put the projector C⁺C in place of I.
	n, moving := len(plain.G), theory.LeastSquares(own, own)
	for _, m := range []*mat.Dense{own, plain.M} {
		if !(mat.Norm(addScaled(times(moving, m), -1, m), 1) <= 1e-9*mat.Norm(m, 1)) {
			moving = theory.Identity(n)
		}
	}
	// The power of [I − αC, I; 0, I] holds the sum in its upper right block.
	step := theory.Identity(2 * n)
	step.Slice(0, n, 0, n).(*mat.Dense).Copy(addScaled(moving, -c.Alpha, own))
	step.Slice(0, n, n, 2*n).(*mat.Dense).Copy(theory.Identity(n))
	var power mat.Dense
	power.Pow(step, c.TargetPeriod)
	average := scaled(1/float64(c.TargetPeriod), power.Slice(0, n, n, 2*n))
	return theory.System{M: times(average, plain.M), G: times(average, column(plain.G)).RawMatrix().Data}
}
