package catalog

import (
	"math"

	"example.com/triadlab.git/envs/internal/build"
	"example.com/triadlab.git/envs/mdp"
)

func init() {
	Register(Builtin{
		Name:    "boyan-chain",
		Summary: "an on-policy benchmark whose four features hold the true values exactly",
		Source:  "Boyan (2002)" + unchecked,
		Build:   boyanChain,
	})
}

// boyanChain counts down from 12 by one or two. State 0 is the end of the episode.
func boyanChain(Args) (*mdp.MDP, error) {
	spec := build.Spec{Gamma: 1, Start: build.Shares{"12": 1}, InitialWeights: make([]float64, 4), Defaults: settings("prediction", 0.01, 100_000)}
	for s := 12; s >= 1; s-- {
		var features []float64
		for peak := 12; peak >= 0; peak -= 4 {
			features = append(features, max(0, 1-math.Abs(float64(s-peak))/4))
		}
		spec.States = append(spec.States, build.State{Name: named(s)[0], Features: features})
		if s > 2 {
			spec.Transitions = append(spec.Transitions, build.Transition{From: named(s), To: named(s-1, s-2), Reward: -3})
		}
	}
	spec.Transitions = append(spec.Transitions,
		build.Transition{From: named(2), To: named(1), Probability: 0.5, Reward: -3},
		build.Transition{From: named(2), Done: true, Probability: 0.5, Reward: -3},
		build.Transition{From: named(1), Done: true, Reward: -2})
	return spec.Build()
}
