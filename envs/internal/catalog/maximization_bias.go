package catalog

import (
	"fmt"

	"example.com/triadlab.git/envs/internal/build"
	"example.com/triadlab.git/envs/mdp"
)

func init() {
	Register(Builtin{
		Name:    "maximization-bias",
		Summary: "the max over noisy estimates makes a losing action look good; double Q-learning does not",
		Source:  "Sutton and Barto (2018), example 6.7" + unchecked,
		Params: []Param{
			{Name: "actions", Doc: "number of bets in state B, each with mean −0.1", Default: 10, Min: 1, Max: build.MaxActions - 2},
			{Name: "noise", Doc: "standard deviation of a bet's reward", Default: 1.0, Max: 1e6},
		},
		Build: maximizationBias,
	})
}

func maximizationBias(a Args) (*mdp.MDP, error) {
	spec := build.Spec{
		Gamma:  1,
		States: []build.State{{Name: "A", Features: oneHot(0, 2)}, {Name: "B", Features: oneHot(1, 2)}},
		Transitions: []build.Transition{
			{From: []string{"A"}, Action: "left", To: []string{"B"}},
			{From: []string{"A"}, Action: "right", Done: true},
		},
		Start:          build.Shares{"A": 1},
		InitialWeights: []float64{0, 0},
		Defaults:       settings("control", 0.1, 10_000),
	}
	for bet := range a.Int("actions") {
		spec.Transitions = append(spec.Transitions,
			build.Transition{From: []string{"B"}, Action: fmt.Sprint("bet-", bet+1), Reward: -0.1, RewardSD: a.Float("noise"), Done: true})
	}
	return spec.Build()
}
