package catalog

import (
	"example.com/triadlab.git/envs/internal/build"
	"example.com/triadlab.git/envs/mdp"
)

func init() {
	Register(Builtin{
		Name:    "tsitsiklis-van-roy",
		Summary: "even an exact least-squares fit at each step diverges, so a target network is no cure",
		Source:  "Tsitsiklis and Van Roy (1996), as in Sutton and Barto (2018), example 11.1",
		Params:  []Param{{Name: "epsilon", Doc: "probability that the episode ends from state 2", Default: 0.01, Max: 1}},
		Build: func(a Args) (*mdp.MDP, error) {
			states := numbered([]float64{1}, []float64{2})
			return build.Spec{
				Gamma:  0.99,
				States: states,
				Transitions: []build.Transition{
					{From: named(1), To: named(2)},
					{From: named(2), To: named(2), Probability: 1 - a.Float("epsilon")},
					{From: named(2), Done: true, Probability: a.Float("epsilon")},
				},
				Start:          build.Shares{"1": 1},
				Weighting:      evenly(states),
				InitialWeights: []float64{1},
				Defaults:       settings("prediction", 0.01, 100_000),
			}.Build()
		},
	})
}
