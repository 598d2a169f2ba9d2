package theory

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"example.com/triadlab.git/envs/sparse"
)

type tester interface {
	Helper()
	Fatal(...any)
	Errorf(string, ...any)
}

func analyze(t tester, m, g, start []float64) *Analysis {
	t.Helper()
	a, err := Analyze(System{M: mat.NewDense(len(g), len(g), m), G: g}, start)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func check(t tester, what string, got []float64, want ...float64) {
	t.Helper()
	if len(got) != len(want) || !floats.EqualApprox(got, want, 1e-8) {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

func spectrum(a *Analysis) (parts []float64) {
	for _, m := range a.Eigenvalues {
		parts = append(parts, real(m), imag(m))
	}
	return parts
}

// M = [1, −2; 2, 1] has eigenvalues 1 ± 2i, so α < 2·1/5, and |1 − αm|² = 1 − 2α + 5α².
func TestComplexPair(t *testing.T) {
	a := analyze(t, []float64{1, -2, 2, 1}, []float64{-3, 4}, nil)
	check(t, "spectrum", spectrum(a), 1, -2, 1, 2)
	check(t, "limits", []float64{a.MinEigenvalue(), a.MaxAlpha(), a.GrowthRate(0.1)}, 1, 0.4, math.Log(0.85)/2)
	check(t, "fixed point", a.FixedPoint, 1, 2)
	if a.Unstable() || a.Runaway() != nil {
		t.Error("a stable system runs away")
	}
}

// M = [−1, 0; 4, 2] has the eigenvalue −1 along (3, −4).
func TestUnstable(t *testing.T) {
	a := analyze(t, []float64{-1, 0, 4, 2}, []float64{0, 0}, []float64{1, 1})
	check(t, "runaway", a.Runaway(), -0.6, 0.8)
	check(t, "limits", []float64{a.MaxAlpha(), a.GrowthRate(0.1)}, 0, math.Log(1.1))
}

func TestSingularSystems(t *testing.T) {
	for name, c := range map[string]struct{ m, g, start, spectrum, rest []float64 }{
		// Updates move along (1, 1), until y₁ + y₂ = 2.
		"redundant features": {[]float64{1, 1, 1, 1}, []float64{2, 2}, []float64{3, 1}, []float64{0, 0, 2, 0}, []float64{2, 0}},
		// y₂ never moves, and y₁ goes to 1 + y₂/2.
		"an unvisited state": {[]float64{1, -0.5, 0, 0}, []float64{1, 0}, []float64{0, 4}, []float64{0, 0, 1, 0}, []float64{3, 4}},
		"a steady drift":     {[]float64{1, 0, 0, 0}, []float64{1, 1}, nil, []float64{0, 0, 1, 0}, nil},
		"nothing moves":      {[]float64{0}, []float64{0}, []float64{5}, []float64{0, 0}, []float64{5}},
		// y₁ falls by y₂ at each step.
		"defective, drifting": {[]float64{0, 1, 0, 0}, []float64{0, 0}, []float64{1, 1}, []float64{0, 0, 0, 0}, nil},
		"defective, at rest":  {[]float64{0, 1, 0, 0}, []float64{0, 0}, []float64{1, 0}, []float64{0, 0, 0, 0}, []float64{1, 0}},
	} {
		a := analyze(t, c.m, c.g, c.start)
		check(t, name+": spectrum", spectrum(a), c.spectrum...)
		check(t, name+": fixed point", a.FixedPoint, c.rest...)
		if drifts := c.rest == nil; a.Drifts != drifts || a.Unstable() != drifts {
			t.Errorf("%s: drifts %t, unstable %t", name, a.Drifts, a.Unstable())
		}
	}
}

func TestOverflowIsAnError(t *testing.T) {
	if _, err := Analyze(System{M: mat.NewDense(1, 1, []float64{math.NaN()}), G: []float64{0}}, nil); err == nil {
		t.Error("NaN was analysed")
	}
}

// M = Φᵀ K Φ, for a positive definite K and a Φ wider than it is tall, at any scale. Its zeros must
// be exact, and the oracle for the rest is the update itself, repeated.
func TestRedundantFeaturesAgainstIteration(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		rank, spare := rapid.IntRange(1, 4).Draw(t, "rank"), rapid.IntRange(0, 3).Draw(t, "spare")
		scale, n := math.Pow(10, rapid.Float64Range(-9, 9).Draw(t, "exponent")), rank+spare
		nearIdentity := func(rows, cols int) *mat.Dense {
			m := mat.NewDense(rows, cols, nil)
			m.Apply(func(i, j int, _ float64) float64 {
				if i == j {
					return 1
				}
				return 0.4 * (random.Float64() - 0.5)
			}, m)
			return m
		}
		var m mat.Dense
		features := nearIdentity(rank, n)
		m.Product(features.T(), nearIdentity(rank, rank), features)
		m.Scale(scale, &m)
		g, start := mulVec(&m, nearIdentity(1, n).RawRowView(0)), slices.Repeat([]float64{3}, n)
		a := analyze(t, m.RawMatrix().Data, g, start)
		if !slices.Equal(a.Eigenvalues[:spare], make([]complex128, spare)) || a.Eigenvalues[spare] == 0 || a.Unstable() {
			t.Errorf("want %d zeros first: %v", spare, a.Eigenvalues)
		}
		alpha, y := a.MaxAlpha()/2, slices.Clone(start)
		for range 2000 {
			floats.AddScaled(y, alpha, a.system.Drift(y))
		}
		check(t, "fixed point", a.FixedPoint, y...)
		if a.GrowthRate(1.99*alpha) >= 0 || a.GrowthRate(2.01*alpha) <= 0 {
			t.Errorf("growth does not change sign at α = %v", 2*alpha)
		}
	})
}

func equally(samples ...*mat.Dense) func(func(float64, *mat.Dense) bool) {
	return func(yield func(float64, *mat.Dense) bool) {
		for _, m := range samples {
			if !yield(1/float64(len(samples)), m) {
				return
			}
		}
	}
}

// Regression on a feature of 1 or 2 has Mₜ = 1 or 4, so E[(1 − αMₜ)²] < 1 for α < 2·2.5 / 8.5.
// A second copy of the feature doubles Mₜ, and adds a direction that never moves.
func TestMeanSquareLimitOfRegression(t *testing.T) {
	one := analyze(t, []float64{2.5}, []float64{0}, nil)
	two := analyze(t, []float64{2.5, 2.5, 2.5, 2.5}, []float64{0, 0}, nil)
	check(t, "limits", []float64{
		one.MaxAlphaMeanSquare(equally(mat.NewDense(1, 1, []float64{1}), mat.NewDense(1, 1, []float64{4}))),
		two.MaxAlphaMeanSquare(equally(mat.NewDense(2, 2, []float64{1, 1, 1, 1}), mat.NewDense(2, 2, []float64{4, 4, 4, 4}))),
	}, 10.0/17, 5.0/17)
}

// The oracle is the spectral radius of E[(I − αMₜ) ⊗ (I − αMₜ)], which crosses 1 at the limit.
func TestMeanSquareLimitAgainstKronecker(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		random, n := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0)), rapid.IntRange(1, 3).Draw(t, "n")
		mean, samples := make([]float64, n*n), []*mat.Dense{Identity(n), Identity(n), Identity(n)}
		for _, m := range samples {
			m.Apply(func(_, _ int, v float64) float64 { return v + random.NormFloat64() }, m)
			floats.AddScaled(mean, 1.0/3, m.RawMatrix().Data)
		}
		radius := func(alpha float64) float64 {
			var step, square mat.Dense
			sum := mat.NewDense(n*n, n*n, nil)
			for _, m := range samples {
				step.Scale(-alpha, m)
				step.Add(&step, Identity(n))
				square.Kronecker(&step, &step)
				sum.Add(sum, &square)
			}
			var eigen mat.Eigen
			eigen.Factorize(sum, mat.EigenNone)
			return real(slices.MaxFunc(eigen.Values(nil), byRealPart)) / 3
		}
		a := analyze(t, mean, make([]float64, n), nil)
		limit := a.MaxAlphaMeanSquare(equally(samples...))
		if a.Unstable() != (limit == 0) || limit > 0 && !(radius(0.999*limit) < 1 && radius(1.001*limit) > 1) {
			t.Errorf("limit %v, with eigenvalues %v", limit, a.Eigenvalues)
		}
	})
}

func TestExplodes(t *testing.T) {
	corridor := make([]sparse.Entry, 9999)
	for i := range corridor {
		corridor[i] = sparse.Entry{Row: i, Col: i + 1, Value: 4}
	}
	rows := func(rows ...[]float64) *sparse.Matrix { return sparse.FromRows(rows) }
	for name, c := range map[string]struct {
		s        *sparse.Matrix
		unmarked int // how many of the last states
		want     bool
	}{
		"a loop below 1":              {rows([]float64{0.999}), 0, false},
		"a loop at 1":                 {rows([]float64{1}), 0, true},
		"a cycle of product 0.9":      {rows([]float64{0, 9}, []float64{0.1, 0}), 0, false},
		"a cycle of product 1.08":     {rows([]float64{0, 9}, []float64{0.12, 0}), 0, true},
		"a loop that is hard to find": {rows([]float64{0.5, 1e-30}, []float64{0, 1.001}), 0, true},
		"a loop that is not marked":   {rows([]float64{0.5, 1}, []float64{0, 2}), 1, false},
		"a long corridor, no loop":    {sparse.New(10000, 10000, corridor), 0, false},
	} {
		n, _ := c.s.Dims()
		marked := append(slices.Repeat([]bool{true}, n-c.unmarked), make([]bool, c.unmarked)...)
		if got := Explodes(c.s, marked); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestLeastSquares(t *testing.T) {
	// The shortest x with x₁ + x₂ = 2 is (1, 1).
	b := mat.NewDense(2, 1, []float64{2, 2})
	check(t, "x", LeastSquares(mat.NewDense(2, 2, []float64{1, 1, 1, 1}), b).RawMatrix().Data, 1, 1)
	check(t, "x", LeastSquares(mat.NewDense(2, 2, nil), b).RawMatrix().Data, 0, 0)
}
