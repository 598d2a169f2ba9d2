package learn

import (
	"errors"

	"gonum.org/v1/gonum/mat"

	"example.com/triadlab.git/triad/theory"
)

var errAdam = errors.New("the steps of Adam are not linear in the weights")

// backupMean is the mean of TD(0) and its tricks. Over n steps, and with a ridge η,
//
//	A = Φᵀ D (I − Pⁿ) Φ + η I,   g = Φᵀ D (I + P + … + Pⁿ⁻¹) r.
//
// A second function u in the target splits the update into g − C w − (A − C) u.
func backupMean(p *Problem, c Config) (Mean, error) {
	switch {
	case c.Optimizer == "adam":
		return Mean{}, errAdam
	case c.N > 1 && c.Control && c.OffPolicy:
		return Mean{}, errors.New("uncorrected n-step Q-learning mixes two policies, and has no matrix here")
	}
	td := p.Project(p.Visits, p.nStepErrors(c.N))
	addRidge(td.M, c.Ridge)
	if !c.hasTarget() && !c.Double {
		return Mean{System: td}, nil
	}
	own := p.covariance()
	addRidge(own, c.Ridge)
	other := combine(1, td.M, -1, own)
	switch {
	case c.Polyak > 0:
		return polyakMean(td, own, other, c), nil
	case c.TargetPeriod > 0:
		return periodicMean(td, own, c), nil
	}
	// Each twin learns half of the time, with the other as its target.
	own, other = scaled(0.5, own), scaled(0.5, other)
	return Mean{System: coupled(own, other, other, own, td.G, 0.5, 0.5), Mirrored: true}, nil
}

// polyakMean follows y = (w, u). After the step Δw, u ← u + τ (w + Δw − u), so with q = τ/α
//
//	M = [C, A − C; τC − qI, τ(A − C) + qI].
//
// As α → 0 the target keeps up, and the rule is plain TD.
func polyakMean(td theory.System, own, other *mat.Dense, c Config) Mean {
	identity, tau := theory.Identity(len(td.G)), c.Polyak
	behind, ahead := combine(tau, own, -tau/c.Alpha, identity), combine(tau, other, tau/c.Alpha, identity)
	return Mean{System: coupled(own, other, behind, ahead, td.G, 1, tau), SmallStep: &td, Mirrored: true}
}

// periodicMean spans the K steps between two copies. With u fixed, the k-th step is the first
// times (I − αC)ᵏ, so the period's mean step is S (g − A w) with S = Σ (I − αC)ᵏ / K.
func periodicMean(td theory.System, own *mat.Dense, c Config) Mean {
	// No update moves in the null space of C, where the sum would only add up rounding K times
	// over. So put the projector C⁺C in place of I.
	n := len(td.G)
	identity, moving := theory.Identity(n), theory.LeastSquares(own, own)
	// The power of [I − αC, I; 0, I] holds the sum in its upper right block.
	var power mat.Dense
	step := coupled(combine(1, moving, -c.Alpha, own), identity, scaled(0, identity), identity, td.G, 0, 0)
	power.Pow(step.M, c.TargetPeriod)
	average := scaled(1/float64(c.TargetPeriod), power.Slice(0, n, n, 2*n))
	system := theory.System{M: times(average, td.M), G: times(average, column(td.G)).RawMatrix().Data}
	return Mean{System: system, Period: c.TargetPeriod, SmallStep: &td}
}

func addRidge(m *mat.Dense, ridge float64) {
	for i := range m.RawMatrix().Rows {
		m.Set(i, i, m.At(i, i)+ridge)
	}
}
