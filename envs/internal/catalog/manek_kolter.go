package catalog

import (
	"example.com/triadlab.git/envs/mdp"
)

func init() {
	Register(Builtin{
		Name:    "manek-kolter",
		Summary: "a ridge strong enough to stop divergence can leave values no better than zero",
		Source:  "Manek and Kolter (2022)" + unchecked,
		Params: []Param{
			{Name: "p", Doc: "the behavior's state distribution is (0.56 (1 − p), 0.56 p, 0.44)", Default: 0.05, Min: 1e-6, Max: 1 - 1e-6},
			{Name: "epsilon", Doc: "how far the features are from the true values", Default: 1e-4, Min: -1, Max: 1},
		},
		Build: func(a Args) (*mdp.MDP, error) {
			p, half := a.Float("p"), (1.05+a.Float("epsilon"))/2
			states := numbered([]float64{1, 0}, []float64{0, -2.2}, []float64{half, -half})
			return jumps(states, []float64{1, 2.2, 1.05}, []float64{0.25, 0.25, 0.5}, []float64{0.56 * (1 - p), 0.56 * p, 0.44})
		},
	})
}
