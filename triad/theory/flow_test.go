package theory

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func followField(t *testing.T, system func(y []float64) System, start ...float64) Path {
	t.Helper()
	field := func(y []float64) (Local, error) {
		s := system(y)
		return Local{Drift: s.Drift(y), Values: y, Linearize: func() Implicit { return NewImplicit(s.M) }}, nil
	}
	steps := 0
	path, err := Follow(field, start, Course{Scale: 1, Limit: 1e6, Spend: func() bool { steps++; return steps < 8192 }})
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func linear(m []float64, g ...float64) func([]float64) System {
	return func([]float64) System { return System{M: mat.NewDense(len(g), len(g), m), G: g} }
}

func TestFlowsWithKnownSolutions(t *testing.T) {
	for name, c := range map[string]struct {
		path Path
		time float64
	}{
		"y = eᵗ":                          {followField(t, linear([]float64{-1}, 0), 1), math.Log(1e6)},
		"slow growth behind a fast decay": {followField(t, linear([]float64{1e3, 0, 0, -1e-3}, 0, 0), 1, 0.01), 1e3 * math.Log(1e8)},
		"a spiral of radius exp(t/10)":    {followField(t, linear([]float64{-0.1, 1, -1, -0.1}, 0, 0), 1, 0), 10 * math.Log(1e6)},
		"y = 1 / (1 − t)":                 {followField(t, func(y []float64) System { return linear([]float64{-y[0]}, 0)(y) }, 1), 1},
	} {
		if c.path.Fate != RunsAway || math.Abs(c.path.Time/c.time-1) > 0.1 {
			t.Errorf("%s: %+v, want a runaway at %g", name, c.path, c.time)
		}
	}
	if drift := followField(t, linear([]float64{0}, 1e-4), 0); drift.Fate != RunsAway {
		t.Errorf("a drift from zero: %+v", drift)
	}
	stiff := followField(t, linear([]float64{1e4, 0, 0, 1e-3}, 1e4, 2e-3), 0, 0)
	if stiff.Fate != Rests || math.Abs(stiff.End[0]-1) > 1e-3 || math.Abs(stiff.End[1]-2) > 1e-3 {
		t.Errorf("rates 10⁷ apart: %+v, want rest at (1, 2)", stiff)
	}
}

// y₁ is pushed onto 0 from both sides, and y₂ goes toward 2 or away from it along that border.
func TestAFlowSlidesAlongAJump(t *testing.T) {
	for rate, settles := range map[float64]bool{0.3: true, -0.3: false} {
		path := followField(t, func(y []float64) System {
			return linear([]float64{0, 0, 0, rate}, -math.Copysign(0.1, y[0]), 2*rate)(y)
		}, 0.3, 1)
		if path.Fate.Settles() != settles || path.Fate == Undecided {
			t.Errorf("rate %g: %+v", rate, path)
		}
	}
}

// M = D (I − 0.9 P), with shares D that span 30 orders of magnitude. Its eigenvalues have positive
// real parts by Gershgorin's theorem, their product is det D det(I − 0.9 P), and M y = M 1 at y = 1.
func TestRareStatesKeepTheirEigenvalues(t *testing.T) {
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 0))
		n := 2 + random.IntN(12)
		m, logDet := Identity(n), 0.0
		for i := range n {
			for range 2 {
				m.RawRowView(i)[random.IntN(n)] -= 0.45
			}
		}
		logDet, _ = mat.LogDet(m)
		for i := range n {
			share := math.Pow(10, -30*random.Float64())
			logDet += math.Log(share)
			for j := range n {
				m.Set(i, j, share*m.At(i, j))
			}
		}
		ones := slices.Repeat([]float64{1}, n)
		a := analyze(t, m.RawMatrix().Data, mulVec(m, ones), nil)
		check(t, "fixed point", a.FixedPoint, ones...)
		for _, value := range a.Eigenvalues {
			logDet -= math.Log(cmplx.Abs(value))
		}
		if a.Unstable() || !(math.Abs(logDet) < 1e-3) {
			t.Errorf("seed %d: eigenvalues %v miss log det by %g", seed, a.Eigenvalues, logDet)
		}
	}
}
