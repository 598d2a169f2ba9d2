package approx

import (
	"math"
	"slices"

	"gorgonia.org/gorgonia"

	"example.com/triadlab.git/envs/sparse"
	"example.com/triadlab.git/internal/input"
)

var table = Approximator{
	Name:    "table",
	Summary: "one weight for each value",
	Define:  defineDot,
	features: func(d Domain) (*sparse.Matrix, []float64) {
		points, _ := d.Features.Dims()
		return sparse.Identity(points), make([]float64, points)
	},
}

var linear = Approximator{
	Name:     "linear",
	Summary:  "a weighted sum of the features",
	Define:   defineDot,
	features: func(d Domain) (*sparse.Matrix, []float64) { return d.Features, slices.Clone(d.Weights) },
}

// defineDot is v = w·x. A table is the case where x is one-hot.
func defineDot(g *Graph) (*gorgonia.Node, error) {
	return gorgonia.Mul(g.Weights(0, g.Input.DataSize()), g.Input)
}

var mlp = Approximator{
	Name:    "mlp",
	Summary: "a fully connected network with one output for each action",
	Uses:    []string{"hidden", "activation", "normalization"},
	Define:  defineMLP,
}

// maxLayers keeps gorgonia's analysis of the graph, which is quadratic, below a second.
const maxLayers = 32

// defineMLP is h ← f(Wᵀh + b) for each hidden layer, then v = W h + b, with weights drawn
// from N(0, 1/fan-in) and zero biases.
//
// A hidden layer's matrix has a row for each input, so a sparse input touches few rows.
// The last has a row for each output, since a few long rows vectorise better than many short ones.
func defineMLP(g *Graph) (*gorgonia.Node, error) {
	if len(g.Hidden) > maxLayers {
		return nil, input.Errorf("hidden has %d layers: the limit is %d", len(g.Hidden), maxLayers)
	}
	h := g.Input
	for _, width := range g.Hidden {
		if width < 1 {
			return nil, input.Errorf(`hidden has a layer of width %d: each needs at least 1 unit, as in "32x32"`, width)
		}
		fanIn := h.DataSize()
		w, b := g.Weights(1/math.Sqrt(float64(fanIn)), fanIn, width), g.Weights(0, width)
		var err error
		h, err = g.Activate(gorgonia.Must(gorgonia.Add(gorgonia.Must(gorgonia.Mul(h, w)), b)))
		if err != nil {
			return nil, err
		}
	}
	fanIn := h.DataSize()
	w, b := g.Weights(1/math.Sqrt(float64(fanIn)), g.Outputs, fanIn), g.Weights(0, g.Outputs)
	return gorgonia.Add(gorgonia.Must(gorgonia.Mul(w, h)), b)
}

var spiral = Approximator{
	Name:    "spiral",
	Summary: "Tsitsiklis and Van Roy's one-weight spiral, which diverges on-policy",
	Define:  defineSpiral,
}

// defineSpiral is v = exp(εθ) (x₁ cos ωθ − x₂ sin ωθ) with ε = 0.05 and ω = √3/2, from θ = 0.
// See Tsitsiklis and Van Roy (1997), section X.
func defineSpiral(g *Graph) (*gorgonia.Node, error) {
	if n := g.Input.DataSize(); n != 2 {
		return nil, input.Errorf(`approximator = "spiral" needs exactly 2 features a state, and this environment has %d: `+
			`try env = "spiral", or another approximator`, n)
	}
	if g.Outputs != 1 {
		return nil, input.Errorf(`approximator = "spiral" has one output, and this task needs %d: `+
			`use task = "prediction", or another approximator`, g.Outputs)
	}
	must := gorgonia.Must
	times := func(a, b *gorgonia.Node) *gorgonia.Node { return must(gorgonia.Mul(a, b)) }
	x1, x2 := must(gorgonia.Slice(g.Input, gorgonia.S(0))), must(gorgonia.Slice(g.Input, gorgonia.S(1)))
	theta := g.Weights(0)
	angle := times(gorgonia.NewConstant(math.Sqrt(3)/2), theta)
	radius := must(gorgonia.Exp(times(gorgonia.NewConstant(0.05), theta)))
	turned := must(gorgonia.Sub(times(x1, must(gorgonia.Cos(angle))), times(x2, must(gorgonia.Sin(angle)))))
	return gorgonia.Mul(radius, turned)
}

var vanHasselt = Approximator{
	Name:    "van-hasselt",
	Summary: "van Hasselt's v = w (x + u), whose values run away and then recover",
	Define:  defineVanHasselt,
}

// defineVanHasselt is v = W (x + u), from W = 1 and u = 0: linear, but with a learned shift of the
// features, which can undo their harmful generalisation. See van Hasselt et al. (2018).
func defineVanHasselt(g *Graph) (*gorgonia.Node, error) {
	n := g.Input.DataSize()
	w, u := g.WeightsAt(1, g.Outputs, n), g.WeightsAt(0, n)
	return gorgonia.Mul(w, gorgonia.Must(gorgonia.Add(g.Input, u)))
}
