package catalog

import (
	"slices"

	"example.com/triadlab.git/envs/internal/build"
	"example.com/triadlab.git/envs/mdp"
)

func init() {
	Register(Builtin{
		Name:    "baird",
		Summary: "off-policy TD diverges at every step size, although zero weights are exact",
		Source:  "Baird (1995), as in Sutton and Barto (2018), section 11.2",
		Params:  []Param{bairdStates(7)},
		Build:   func(a Args) (*mdp.MDP, error) { return baird(a.Int("states")).Build() },
	})
}

func bairdStates(count int) Param {
	return Param{Name: "states", Doc: "number of states, the hub included", Default: count, Min: 2, Max: 1000}
}

// baird has n − 1 upper states and a hub. The behavior visits all equally; the target goes to the hub.
func baird(n int) build.Spec {
	spec := bairdValues(n)
	var upper []string
	for _, state := range spec.States[:n-1] {
		upper = append(upper, state.Name)
	}
	spec.Transitions = []build.Transition{
		{From: anywhere, Action: "dashed", To: upper},
		{From: anywhere, Action: "solid", To: named(n)},
	}
	spec.Behavior = build.Shares{"dashed": float64(n-1) / float64(n), "solid": 1 / float64(n)}
	spec.Target = build.Shares{"solid": 1}
	return spec
}

// bairdValues gives n states a weight each and one that they share, u:
//
//	v(i) = 2wᵢ + u    for i < n
//	v(n) = wₙ + 2u
func bairdValues(n int) build.Spec {
	features := make([][]float64, n)
	for s := range features {
		features[s] = make([]float64, n+1)
		features[s][s], features[s][n] = 2, 1
	}
	features[n-1][n-1], features[n-1][n] = 1, 2
	weights := slices.Repeat([]float64{1}, n+1)
	weights[n-1] = 10
	return build.Spec{Gamma: 0.99, States: numbered(features...), InitialWeights: weights, Defaults: settings("prediction", 0.01, 100_000)}
}
