package approx_test

import (
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"example.com/triadlab.git/approx"
	"example.com/triadlab.git/envs/sparse"
	"example.com/triadlab.git/internal/input"
)

var oneAndTwo = domain(sparse.FromRows([][]float64{{1}, {2}}), 1)

// With the input x, the layer is z = x (1, 2, 6) + (0, 1, −1): (1, 3, 5) and (2, 5, 11). Less their
// means these are (−2, 0, 2) and (−4, −1, 5), with variances 8/3 and 14. ReLU keeps the last unit.
func TestLayerNormFromGivenWeights(t *testing.T) {
	start := []float64{1, 2, 6, 0, 1, -1, 7, 8, 9, 0.5}
	for _, engine := range engines {
		m := build(t, "mlp", oneAndTwo, approx.Options{Hidden: []int{3}, Normalization: "layer", Start: start, Engine: engine})
		f := m.New(m.Initial(5), math.Inf(1))
		want := []float64{9*2/math.Sqrt(8.0/3+1e-5) + 0.5, 9*5/math.Sqrt(14+1e-5) + 0.5}
		wantClose(t, string(engine), []float64{f.Value(0), f.Value(1)}, want, 1e-14)
	}
}

func TestInitialScaleMultipliesTheDraw(t *testing.T) {
	want := build(t, "mlp", oneAndTwo, approx.Options{Hidden: []int{4}}).Initial(3)
	floats.Scale(0.25, want)
	wantClose(t, "weights", build(t, "mlp", oneAndTwo, approx.Options{Hidden: []int{4}, InitialScale: 0.25}).Initial(3), want, 0)
}

func TestOptionsThatDoNotFitAreRefused(t *testing.T) {
	for want, o := range map[string]approx.Options{
		"needs 10: blocks of 1×3, 3, 1×3, 1,": {Hidden: []int{3}, Start: []float64{1, 2}},
		"weight 2 is NaN":                     {Start: []float64{1, math.NaN()}},
		"one unit":                            {Hidden: []int{4, 1}, Normalization: "layer"},
		"use none or layer":                   {Hidden: []int{4}, Normalization: "batch"},
	} {
		if _, err := approx.Build("mlp", oneAndTwo, o); !input.IsError(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want one with %q", err, want)
		}
	}
}

// Expected TD on Tsitsiklis and Van Roy's two states, which are updated equally often, at γ = 0.99,
// ε = 0.01 and α = 0.001. The oracle is triad/claims/oracle.
func TestVanHasseltRunsAwayAndRecovers(t *testing.T) {
	m := build(t, "van-hasselt", oneAndTwo, approx.Options{})
	f, peak, at := m.New(m.Initial(1), math.Inf(1)), 0.0, 0
	for step := range 100_000 {
		one, two := f.Value(0), f.Value(1)
		if two > peak {
			peak, at = two, step
		}
		f.Ascend([]approx.Term{{Point: 0, Scale: 0.0005 * (0.99*two - one)}, {Point: 1, Scale: 0.0005 * (0.99*0.99*two - two)}})
	}
	if w, u := f.Weights()[0], f.Weights()[1]; math.Abs(peak-977.36) > 0.005 || at != 2580 || math.Abs(w) > 1e-9 || math.Abs(u-31.4448) > 5e-5 {
		t.Errorf("v(2) peaks at %v at step %d, and ends with w = %v and u = %v", peak, at, w, u)
	}
}

// On the inputs 1 and 2 the four units get (1, 2), (−1, −2), (−0.5, 0.5) and (100, 200).
func TestLiveUnits(t *testing.T) {
	w := []float64{1, -1, 1, 100, 0, 0, -1.5, 0, 1, 1, 1, 1, 0}
	for _, engine := range engines {
		relu := build(t, "mlp", oneAndTwo, approx.Options{Hidden: []int{4}, Engine: engine})
		tanh := build(t, "mlp", oneAndTwo, approx.Options{Hidden: []int{4}, Engine: engine, Activation: "tanh"})
		got := []float64{relu.LiveUnits(w, []int{0}), relu.LiveUnits(w, []int{0, 1}), tanh.LiveUnits(w, []int{0})}
		wantClose(t, string(engine), got, []float64{0.5, 0.75, 0.75}, 0)
	}
	if share := build(t, "linear", oneAndTwo, approx.Options{}).LiveUnits([]float64{1}, []int{0}); !math.IsNaN(share) {
		t.Errorf("linear features have %v of their units live", share)
	}
}
