package catalog

import (
	"example.com/triadlab.git/envs/internal/build"
	"example.com/triadlab.git/envs/mdp"
)

func init() {
	Register(Builtin{
		Name:    "emphatic-chain",
		Summary: "with a discount that depends on the state, TD and emphatic TD both converge; emphatic TD fits better",
		Source:  "Sutton, Mahmood and White (2016); the features are from a reimplementation" + unchecked,
		Build:   emphaticChain,
	})
}

// emphaticChain never restarts, but entering either end of the line cuts the return.
func emphaticChain(Args) (*mdp.MDP, error) {
	const n = 5
	spec := build.Spec{
		Gamma:          1,
		States:         numbered([][]float64{{1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {0, 1, 1}, {0, 0, 1}}...),
		Behavior:       build.Shares{"left": 2.0 / 3, "right": 1.0 / 3},
		Target:         build.Shares{"right": 1},
		InitialWeights: make([]float64, 3),
		Defaults:       settings("prediction", 0.001, 100_000),
	}
	for s := 1; s <= n; s++ {
		for k, next := range []int{max(s-1, 1), min(s+1, n)} {
			move := build.Transition{From: named(s), Action: []string{"left", "right"}[k], To: named(next), Reward: 1}
			if next == 1 || next == n {
				move.Gamma = new(0.0)
			}
			spec.Transitions = append(spec.Transitions, move)
		}
	}
	return spec.Build()
}
