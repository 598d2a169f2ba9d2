package catalog_test

import (
	"crypto/sha256"
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/triadlab.git/envs/internal/catalog"
	"example.com/triadlab.git/envs/internal/envtest"
)

// Unless a derivation is given, the expected numbers were computed with numpy from the
// published specifications, independently of this package.

func TestSpectraOfOffPolicyTD(t *testing.T) {
	for _, c := range []struct {
		name   string
		params catalog.Args
		least  []float64
	}{
		{"baird", nil, []float64{-0.239250, -0.022178, 4.0 / 7}},
		{"baird-star", nil, []float64{-0.070833, -0.070833, 2.0 / 3}},
		{"baird-star", catalog.Args{"termination": 0.01}, []float64{-0.066708, -0.066708}},
		{"theta-2theta", nil, []float64{-0.2}}, // ½·1·(1 − 1.8) + ½·2·(2 − 1.8)
		{"tsitsiklis-van-roy", nil, []float64{-0.4502}},
		{"tsitsiklis-van-roy", catalog.Args{"epsilon": 0.25}, []float64{0.025}},
		{"emphatic-chain", nil, []float64{0.101879, 0.158738, 0.158738}},
		{"manek-kolter", nil, []float64{-0.024603, 0.312177}},
		{"manek-kolter", catalog.Args{"p": 0.5}, []float64{0.025817, 0.911342}},
		{"manek-kolter", catalog.Args{"p": 0.9}, []float64{-0.009352, 1.523920}},
		{"bertsekas", nil, []float64{25.5}}, // the mean of i·(i − (i − 1))
		{"boyan-chain", nil, []float64{0.051224, 0.051224, 0.056290, 0.056290}},
		{"collision", nil, []float64{0.036164, 0.158663, 0.158663, 0.251642, 0.551600, 0.814698}},
		{"random-walk", catalog.Args{"features": "tabular"}, []float64{0.030847}},
		{"random-walk", catalog.Args{"features": "inverted"}, []float64{0.020068}},
		{"random-walk", nil, []float64{0.098705}},
		{"random-walk", catalog.Args{"features": "tabular", "variant": "on-policy"}, []float64{0.027409}},
		{"random-walk", catalog.Args{"features": "inverted", "variant": "on-policy"}, []float64{0.017610}},
		{"random-walk", catalog.Args{"variant": "on-policy"}, []float64{0.103159}},
	} {
		envtest.Near(t, fmt.Sprint(c.name, c.params), envtest.Rates(envtest.Builtin(c.name, c.params))[:len(c.least)], c.least, 1e-6)
	}
}

func TestFixedPointsOfOffPolicyTD(t *testing.T) {
	for _, c := range []struct {
		name   string
		params catalog.Args
		w      []float64
	}{
		{"emphatic-chain", nil, []float64{2.172414, -0.413793, 1.275862}},
		{"kolter", nil, []float64{0.96061}},
		{"kolter", catalog.Args{"p": 0.711}, []float64{10.45826}},
		{"kolter", catalog.Args{"p": 0.715}, []float64{-0.06494}},
		{"bertsekas", catalog.Args{"case": "a"}, []float64{0.000784}},
		{"bertsekas", nil, []float64{-0.960784}},
		{"boyan-chain", nil, []float64{-24, -16, -8, 0}},
		{"random-walk", nil, []float64{-0.187546, 0.324983, 0.719203}},
		{"random-walk", catalog.Args{"variant": "on-policy"}, []float64{0.011044, 0.078624, 0.543333}},
		{"random-walk", catalog.Args{"features": "inverted"}, []float64{1.615789, 0.641353, -0.008271, -0.441353, -0.730075}},
	} {
		w, _ := envtest.FixedPoint(envtest.Builtin(c.name, c.params))
		envtest.Near(t, fmt.Sprint(c.name, c.params), w, c.w, 6e-6)
	}
	_, valueError := envtest.FixedPoint(envtest.Builtin("collision", nil))
	envtest.Near(t, "collision's value error", []float64{valueError}, []float64{0.527651}, 1e-6)
}

func TestValuesAndVisits(t *testing.T) {
	for _, c := range []struct {
		name      string
		v, visits []float64 // visits are in proportion
	}{
		{"kolter", []float64{1, 1.05}, []float64{9, 1}},
		{"manek-kolter", []float64{1, 2.2, 1.05}, []float64{532, 28, 440}},
		{"emphatic-chain", []float64{4, 3, 2, 1, 1}, []float64{16, 8, 4, 2, 1}},
		{"collision", []float64{0.4782969, 0.531441, 0.59049, 0.6561, 0.729, 0.81, 0.9, 1}, []float64{2, 4, 6, 8, 8, 4, 2, 1}},
		{"random-walk", []float64{-0.269173, 0.218045, 0.542857, 0.759398, 0.903759}, []float64{1, 2, 3, 2, 1}},
		{"tsitsiklis-van-roy", []float64{0, 0}, []float64{1, 100}},
		{"two-state-loop", []float64{1 / 0.19, 0.9 / 0.19}, []float64{1, 1}},
		{"gordon", []float64{-1, -2, -1}, []float64{2, 1, 1}},
		{"maximization-bias", []float64{0, -0.1}, []float64{2, 1}},
	} {
		m := envtest.Builtin(c.name, nil)
		envtest.Near(t, c.name+" values", envtest.Values(m), c.v, 1e-6)
		floats.Scale(1/floats.Sum(c.visits), c.visits)
		envtest.Near(t, c.name+" visits", envtest.Must(m.Visits(m.Behavior)), c.visits, 1e-14)
	}
}

func TestBairdTurnsUnstableAtItsThreshold(t *testing.T) {
	// With n states the two eigenvalues that can turn negative sum to (n + 8 − (2n + 3)γ)/n.
	for states, threshold := range map[int]float64{6: 14.0 / 15, 7: 15.0 / 17, 8: 16.0 / 19, 9: 17.0 / 21} {
		m := envtest.Builtin("baird", catalog.Args{"states": states})
		if below, above := envtest.Rates(m.WithGamma(threshold - 1e-6))[0], envtest.Rates(m.WithGamma(threshold + 1e-6))[0]; below <= 0 || above >= 0 {
			t.Errorf("%d states: least real parts %v and %v around γ = %v", states, below, above, threshold)
		}
	}
}

func TestExpectedTDOnBaird(t *testing.T) {
	m := envtest.Builtin("baird", nil)
	a, _, _ := envtest.MeanTD(m)
	w := mat.NewVecDense(8, m.Weights())
	var step mat.VecDense
	for range 1000 {
		step.MulVec(a, w)
		w.AddScaledVec(w, -0.01, &step)
	}
	envtest.Near(t, "w", w.RawVector().Data, append(slices.Repeat([]float64{114.433716}, 6), 6.850030, 335.001209), 1e-6)
}

func TestExpectedQLearningOnBaird(t *testing.T) {
	m := envtest.Builtin("baird-q", nil)
	x, w := m.PairFeatures(), m.PairWeights()
	q, v := make([]float64, len(m.Pairs)), make([]float64, len(m.States))
	for range 1000 {
		x.MulVec(q, w)
		for s := range v {
			v[s] = slices.Max(m.Row(q, s))
		}
		for i, target := range m.ActionValues(v) {
			x.Row(i).AddTo(w, 0.01*m.Behavior[i]/7*(target-q[i]))
		}
	}
	envtest.Near(t, "‖w‖", []float64{floats.Norm(w, 2)}, []float64{36.491003}, 1e-6)
}

func TestSpiralFeaturesTurnWithQ(t *testing.T) {
	// V₀ and B span the plane orthogonal to (1, 1, 1), in which Q turns by a right angle, and the
	// mean update is dθ/dt = k ‖V‖² with k = (3γ/8 − ε(1 − γ/4))/3.
	m := envtest.Builtin("spiral", nil)
	v, b := mat.Col(nil, 0, m.Features.Dense()), mat.Col(nil, 1, m.Features.Dense())
	envtest.Near(t, "sums, product and lengths", []float64{floats.Sum(v), floats.Sum(b), floats.Dot(v, b), floats.Dot(b, b)}, []float64{0, 0, 0, 158}, 1e-12)
	k := 0.0
	for s, target := range m.ActionValues(v) {
		k += (target - v[s]) * (0.05*v[s] - math.Sqrt(3)/2*b[s]) / 3 / 158
	}
	envtest.Near(t, "k", []float64{k}, []float64{(3*0.9/8 - 0.05*(1-0.9/4)) / 3}, 1e-12)
}

func TestRooms(t *testing.T) {
	for _, c := range []struct {
		room, hallway string
		states        int
		want          [2][]float64 // least real part and value error: plain, then high variance
	}{
		{"lower-left", "counterclockwise", 26, [2][]float64{{0.0539, 0.2281}, {0.0541, 0.2796}}},
		{"lower-left", "clockwise", 26, [2][]float64{{0.0539, 0.2281}, {0.0448, 0.2409}}},
		{"upper-left", "counterclockwise", 26, [2][]float64{{0.0961, 0.2070}, {0.0924, 0.2280}}},
		{"upper-left", "clockwise", 26, [2][]float64{{0.1077, 0.2113}, {0.0781, 0.2670}}},
		{"upper-right", "counterclockwise", 31, [2][]float64{{0.0399, 0.1753}, {0.0403, 0.2499}}},
		{"upper-right", "clockwise", 31, [2][]float64{{0.0407, 0.2262}, {0.0470, 0.2402}}},
		{"lower-right", "counterclockwise", 21, [2][]float64{{0.1927, 0.3248}, {0.1654, 0.3451}}},
		{"lower-right", "clockwise", 21, [2][]float64{{0.0601, 0.2134}, {0.0443, 0.3012}}},
	} {
		for k, want := range c.want {
			m := envtest.Builtin("rooms", catalog.Args{"room": c.room, "hallway": c.hallway, "high_variance": k == 1})
			_, valueError := envtest.FixedPoint(m)
			envtest.Near(t, fmt.Sprint(m.Params), []float64{envtest.Rates(m)[0], valueError, float64(len(m.States))}, append(want, float64(c.states)), 5.1e-5)
		}
	}
}

func TestDrawnCollisionFeatures(t *testing.T) {
	seen := map[string]bool{}
	for seed := range 20 {
		m := envtest.Builtin("collision", catalog.Args{"seed": seed})
		seen[fmt.Sprint(m.Features.Entries())] = true
		for s := range m.States {
			envtest.Near(t, "non-zero features", m.Features.Row(s).Value(), []float64{1, 1, 1}, 0)
		}
	}
	if len(seen) != 20 {
		t.Errorf("20 seeds drew %d feature sets", len(seen))
	}
}

func TestRandomTasksVisitEveryStateWithVaryingRatios(t *testing.T) {
	for seed := range 20 {
		m := envtest.Builtin("random", catalog.Args{"seed": seed, "states": 8, "branching": 1, "episodic": seed%2 == 0})
		ratios := floats.DivTo(make([]float64, len(m.Pairs)), m.Target, m.Behavior)
		if slices.Min(envtest.Must(m.Visits(m.Target))) <= 0 || slices.Min(ratios) == slices.Max(ratios) || slices.Contains(envtest.Values(m), 0) {
			t.Errorf("seed %d: visits %v, ratios %v, values %v", seed, envtest.Must(m.Visits(m.Target)), ratios, envtest.Values(m))
		}
	}
}

func TestCliff(t *testing.T) {
	// The way along the edge takes 13 steps: −(1 − γ¹³)/(1 − γ).
	m := envtest.Builtin("cliff", nil)
	for gamma, want := range map[float64]float64{1: -13, 0.9: -7.4581341717} {
		m = m.WithGamma(gamma)
		envtest.Near(t, "V*", []float64{m.Return(envtest.Must(m.Optimal(0)).Policy)}, []float64{want}, 1e-10)
	}
}

// On a fine lattice the best policy takes about as long as in the continuous task, where the car is
// driven here by that policy. Always pushing right does not get there.
func TestMountainCarAgreesWithTheContinuousTask(t *testing.T) {
	const points = 120
	m := envtest.Builtin("mountain-car", catalog.Args{"positions": points, "speeds": points}).WithGamma(1)
	best := envtest.Must(m.Optimal(0))
	ticks := func(throttle func(state int) int) float64 {
		x, v, ticks := -0.5, 0.0, 0.0
		for ; x < 0.5 && ticks < 1000; ticks++ {
			state := points*int(math.Round((x+1.2)/1.7*(points-1))) + int(math.Round((v+0.07)/0.14*(points-1)))
			v = max(-0.07, min(v+0.001*float64(throttle(state))-0.0025*math.Cos(3*x), 0.07))
			if x += v; x < -1.2 {
				x, v = -1.2, 0
			}
		}
		return ticks
	}
	driven := ticks(func(s int) int { return m.Pairs[best.Greedy[s]].Action - 1 })
	envtest.Near(t, "steps", []float64{-m.Return(best.Policy), ticks(func(int) int { return 1 })}, []float64{driven, 1000}, 10)
}

// Cell ids hold a digest of the printed environment. These were taken on x86-64 and hold on arm64.
func TestComputedEnvironmentsAreTheSameOnEveryProcessor(t *testing.T) {
	for _, c := range []struct {
		name   string
		params catalog.Args
		digest string
	}{
		{"kolter", nil, "34a1250552792e53"},
		{"manek-kolter", nil, "77ce9e56cb41d48f"},
		{"spiral", nil, "0377b7830dc0b8ea"},
		{"rooms", catalog.Args{"high_variance": true}, "1c024dbdc48eee86"},
		{"random", nil, "bbee88a125e74d85"},
		{"random", catalog.Args{"states": 40, "actions": 5, "branching": 19, "features": 11, "episodic": true}, "4d71a3352b018171"},
		{"mountain-car", catalog.Args{"repeat": 3}, "31df017d887411c6"},
	} {
		if got := fmt.Sprintf("%.8x", sha256.Sum256(envtest.Builtin(c.name, c.params).TOML())); got != c.digest {
			t.Errorf("%s %v has the digest %s, want %s", c.name, c.params, got, c.digest)
		}
	}
}
