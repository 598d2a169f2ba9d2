package catalog

import (
	"example.com/triadlab.git/envs/internal/build"
	"example.com/triadlab.git/envs/mdp"
)

func init() {
	Register(Builtin{
		Name:    "two-state-loop",
		Summary: "Q-iteration by hand: the error shrinks by γ at each step, towards V* = (5.263, 4.737)",
		Source:  "this project",
		Build:   func(Args) (*mdp.MDP, error) { return twoStateLoop().Build() },
	})
}

func twoStateLoop() build.Spec {
	return build.Spec{
		Gamma:  0.9,
		States: []build.State{{Name: "s0", Features: oneHot(0, 2)}, {Name: "s1", Features: oneHot(1, 2)}},
		Transitions: []build.Transition{
			{From: []string{"s0"}, Action: "go", To: []string{"s1"}, Reward: 1},
			{From: []string{"s1"}, Action: "go", To: []string{"s0"}},
		},
		InitialWeights: []float64{0, 0},
		Defaults:       settings("control", 0.1, 10_000),
	}
}
