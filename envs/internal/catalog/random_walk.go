package catalog

import (
	"example.com/triadlab.git/envs/internal/build"
	"example.com/triadlab.git/envs/mdp"
)

func init() {
	Register(Builtin{
		Name:    "random-walk",
		Summary: "the five-state benchmark of gradient TD, stable under all three feature sets",
		Source:  "Ghiassian et al. (2020), as in their code; on-policy, Sutton et al. (2009)" + unchecked,
		Params: []Param{
			{Name: "features", Doc: "the feature set", Default: "dependent", Choices: []string{"tabular", "inverted", "dependent"}},
			{Name: "variant", Doc: "off-policy: the target goes right with 0.6 and the left end pays −1", Default: "off-policy", Choices: []string{"off-policy", "on-policy"}},
		},
		Build: randomWalk,
	})
}

func randomWalk(a Args) (*mdp.MDP, error) {
	const n = 5
	features := [][]float64{{1, 0, 0}, {1, 1, 0}, {1, 1, 1}, {0, 1, 1}, {0, 0, 1}}
	for s := range features {
		switch a.Text("features") {
		case "tabular":
			features[s] = oneHot(s, n)
		case "inverted":
			features[s] = []float64{1, 1, 1, 1, 1}
			features[s][s] = 0
		}
		features[s] = build.Unit(features[s])
	}
	target, leftReward := build.Shares{"left": 0.4, "right": 0.6}, -1.0
	if a.Text("variant") == "on-policy" {
		target, leftReward = build.Shares{"left": 0.5, "right": 0.5}, 0
	}
	spec := build.Spec{
		Gamma: 1, States: numbered(features...), Start: build.Shares{"3": 1}, Target: target,
		Transitions: []build.Transition{
			{From: named(1), Action: "left", Reward: leftReward, Done: true},
			{From: named(n), Action: "right", Reward: 1, Done: true},
		},
		InitialWeights: make([]float64, len(features[0])),
		Defaults:       settings("prediction", 0.01, 100_000),
	}
	for s := 1; s < n; s++ {
		spec.Transitions = append(spec.Transitions,
			build.Transition{From: named(s + 1), Action: "left", To: named(s)},
			build.Transition{From: named(s), Action: "right", To: named(s + 1)})
	}
	return spec.Build()
}
