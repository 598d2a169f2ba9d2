package catalog

import (
	"example.com/triadlab.git/envs/internal/build"
	"example.com/triadlab.git/envs/mdp"
)

func init() {
	Register(Builtin{
		Name:    "gordon",
		Summary: "linear SARSA stays bounded but never settles: its greedy action changes for ever",
		Source:  "Gordon (1996)" + unchecked,
		Build:   gordon,
	})
}

// gordon has two branches that share the weight of their last move, though its costs differ.
func gordon(Args) (*mdp.MDP, error) {
	shared := map[string][]float64{"finish": oneHot(2, 3)}
	defaults := settings("control", 0.1, 100_000)
	defaults["epsilon"] = 0.2 // the other of two actions is taken one time in ten
	return build.Spec{
		Gamma: 1,
		States: []build.State{
			{Name: "start", Features: oneHot(0, 2), ActionFeatures: map[string][]float64{"up": oneHot(0, 3), "down": oneHot(1, 3)}},
			{Name: "upper", Features: oneHot(1, 2), ActionFeatures: shared},
			{Name: "lower", Features: oneHot(1, 2), ActionFeatures: shared},
		},
		Transitions: []build.Transition{
			{From: []string{"start"}, Action: "up", To: []string{"upper"}},
			{From: []string{"start"}, Action: "down", To: []string{"lower"}},
			{From: []string{"upper"}, Action: "finish", Reward: -2, Done: true},
			{From: []string{"lower"}, Action: "finish", Reward: -1, Done: true},
		},
		Start:                build.Shares{"start": 1},
		InitialWeights:       make([]float64, 2),
		InitialActionWeights: make([]float64, 3),
		Defaults:             defaults,
	}.Build()
}
