package catalog

import (
	"example.com/triadlab.git/envs/internal/build"
	"example.com/triadlab.git/envs/mdp"
)

func init() {
	Register(Builtin{
		Name:    "theta-2theta",
		Summary: "the smallest divergence: one weight, and two states valued θ and 2θ",
		Source:  "Sutton, Mahmood and White (2016)",
		Build: func(Args) (*mdp.MDP, error) {
			return build.Spec{
				Gamma:  0.9,
				States: []build.State{{Name: "one", Features: []float64{1}}, {Name: "two", Features: []float64{2}}},
				Transitions: []build.Transition{
					{From: anywhere, Action: "left", To: []string{"one"}},
					{From: anywhere, Action: "right", To: []string{"two"}},
				},
				Target:         build.Shares{"right": 1},
				InitialWeights: []float64{1},
				Defaults:       settings("prediction", 0.01, 100_000),
			}.Build()
		},
	})
}
