package theory

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"
)

// spectrumOf makes a scan's function of eigenvalues that are known in closed form.
func spectrumOf(eigenvalues ...func(x float64) float64) func(float64) Sample {
	return func(x float64) Sample {
		s := Sample{Stability: Stable}
		for _, m := range eigenvalues {
			s.Margins = append(s.Margins, m(x))
		}
		if slices.Sort(s.Margins); s.Margins[0] < 0 {
			s.Stability = Unstable
		}
		return s
	}
}

func constant(m float64) func(float64) float64 { return func(float64) float64 { return m } }

func checkChanges(t tester, stretches []Stretch, tolerance float64, want ...float64) {
	t.Helper()
	if len(stretches) != len(want)+1 || stretches[0].From != 0 || stretches[len(want)].To != 1 {
		t.Fatal("stretches ", stretches, ", want changes at ", want)
	}
	for i, x := range want {
		if math.Abs(stretches[i].To-x) > tolerance || stretches[i+1].From != stretches[i].To {
			t.Errorf("stretches %v, want changes at %v", stretches, want)
		}
	}
}

// The pair is far narrower than an interval, and hides behind a zero and a tiny eigenvalue.
func TestStretchesFindClosePairs(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a := rapid.Float64Range(0.001, 0.99).Draw(t, "a")
		b := a + math.Pow(10, rapid.Float64Range(-4, -2.1).Draw(t, "log gap"))
		dip := func(x float64) float64 { return (x - a) * (x - b) }
		checkChanges(t, Stretches(spectrumOf(constant(0), constant(1e-7), dip, constant(1)), 32, 400), 1e-12, a, b)
		hump := func(x float64) float64 { return -dip(x) }
		checkChanges(t, Stretches(spectrumOf(hump, constant(1)), 32, 400), 1e-12, a, b)
	})
}

func TestStretchesOfAwkwardFunctions(t *testing.T) {
	for name, c := range map[string]struct {
		margin func(float64) float64
		want   []float64
	}{
		"three in one interval": {func(x float64) float64 { return (x - 0.401) * (x - 0.403) * (x - 0.405) }, []float64{0.401, 0.403, 0.405}},
		"a touch is no change":  {func(x float64) float64 { return (x - 0.3) * (x - 0.3) }, nil},
		"on a sample":           {func(x float64) float64 { return 0.5 - x }, []float64{0.5}},
		"a pole":                {func(x float64) float64 { return 1 / (x - 0.7) }, []float64{0.7}},
		"a lopsided jump":       {func(x float64) float64 { return max(math.Copysign(1e9, x-0.3), -1e-9) }, []float64{0.3}},
		"near the end":          {func(x float64) float64 { return (1 - x) * (0.99999 - x) }, []float64{0.99999, 1}},
	} {
		t.Run(name, func(t *testing.T) { checkChanges(t, Stretches(spectrumOf(c.margin), 16, 400), 1e-12, c.want...) })
	}
}

func TestStretchesWithoutMargins(t *testing.T) {
	stretches := Stretches(func(x float64) Sample {
		switch {
		case x < 0.61:
			return Sample{Stability: Stable}
		case x < 0.62:
			return Sample{Stability: Unstable}
		}
		return Sample{Stability: Undefined}
	}, 4, 0)
	checkChanges(t, stretches, fringe, 0.61, 0.62)
}

func TestSimpleRootTakesFewSamples(t *testing.T) {
	samples := 0
	stretches := Stretches(spectrumOf(func(x float64) float64 { samples++; return math.Cos(3*x) - x }), 8, 0)
	if x := stretches[0].To; math.Abs(math.Cos(3*x)-x) > 1e-12 || samples > 9+12 {
		t.Errorf("root %v after %d samples", x, samples)
	}
}

func TestCertifiedIsNeverUnstable(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 4).Draw(t, "n")
		var entries []float64
		for i, k := range rapid.SliceOfN(rapid.IntRange(-3, 3), n*n, n*n).Draw(t, "entries") {
			if entries = append(entries, float64(k)); i%(n+1) == 0 {
				entries[i] += 2
			}
		}
		s := System{M: mat.NewDense(n, n, entries), G: make([]float64, n)}
		if a := analyze(t, entries, s.G, nil); s.Certified() && a.MinEigenvalue() < -1e-9 {
			t.Errorf("certified, with eigenvalues %v", a.Eigenvalues)
		}
	})
}

func TestCertified(t *testing.T) {
	for _, c := range []struct {
		m    []float64
		want bool
	}{
		{[]float64{100, -99, 0, 1}, true}, // dominant, but indefinite
		{[]float64{0, -5, 5, 1}, true},    // M + Mᵀ = diag(0, 2)
		{[]float64{1, 9, 0, 1}, false},    // stable, but neither
		{[]float64{1, 0, 0, -1e-12}, false},
		{[]float64{math.Inf(1), 0, 0, 1}, false},
		{[]float64{math.NaN(), 0, 0, 1}, false},
	} {
		if got := (System{M: mat.NewDense(2, 2, c.m)}).Certified(); got != c.want {
			t.Errorf("Certified(%v) = %v", c.m, got)
		}
	}
}
