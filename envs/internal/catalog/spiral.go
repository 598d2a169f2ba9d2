package catalog

import (
	"math"

	"example.com/triadlab.git/envs/internal/build"
	"example.com/triadlab.git/envs/mdp"
)

func init() {
	Register(Builtin{
		Name:    "spiral",
		Summary: "with a nonlinear approximator TD diverges on-policy",
		Source:  "Tsitsiklis and Van Roy (1997), section X" + unchecked,
		Build:   spiralTask,
	})
}

// spiralTask gives each state the features (V₀, B) of the spiral approximator,
//
//	V(θ) = exp((Q + εI) θ) V₀ = exp(εθ) (V₀ cos ωθ − B sin ωθ)
//
// where Q = 1 + P − Pᵀ, ω = √3/2 and B = −Q V₀ / ω.
func spiralTask(Args) (*mdp.MDP, error) {
	v0 := []float64{10, -7, -3}
	var features [][]float64
	for s, q := range [][]float64{{1, 0.5, 1.5}, {1.5, 1, 0.5}, {0.5, 1.5, 1}} {
		features = append(features, []float64{v0[s], -build.Dot(q, v0) / (math.Sqrt(3) / 2)})
	}
	defaults := settings("prediction", 0.001, 20_000)
	defaults["approximator"] = "spiral"
	return build.Spec{
		Gamma:  0.9,
		States: numbered(features...),
		Transitions: []build.Transition{
			{From: named(1), To: named(1, 3)},
			{From: named(2), To: named(1, 2)},
			{From: named(3), To: named(2, 3)},
		},
		InitialWeights: []float64{1, 0}, // a linear learner starts at V₀ too
		Defaults:       defaults,
	}.Build()
}
