package catalog

import (
	"slices"

	"example.com/triadlab.git/envs/internal/build"
	"example.com/triadlab.git/envs/mdp"
)

func init() {
	Register(Builtin{
		Name:    "collision",
		Summary: "all three ingredients are present, and nothing diverges",
		Source:  "Ghiassian and Sutton (2021), as in their published code",
		Params:  []Param{{Name: "seed", Doc: "0 for the features of their first run; any other draws new ones", Default: 0, Max: build.MaxSeed}},
		Build:   collision,
	})
}

func collision(a Args) (*mdp.MDP, error) {
	features := [][]float64{
		{0, 0, 1, 0, 1, 1}, {1, 1, 1, 0, 0, 0}, {0, 1, 1, 0, 0, 1}, {1, 0, 1, 1, 0, 0},
		{1, 1, 0, 0, 1, 0}, {0, 1, 1, 1, 0, 0}, {1, 1, 0, 0, 0, 1}, {1, 0, 1, 0, 0, 1},
	}
	if seed := a.Int("seed"); seed != 0 {
		random := mdp.NewRand(int64(seed), build.FeaturePurpose)
		for _, row := range features {
			for j := range slices.Backward(row) { // a shuffle keeps three ones in each row
				k := random.IntN(j + 1)
				row[j], row[k] = row[k], row[j]
			}
		}
	}
	spec := build.Spec{
		Gamma: 0.9, States: numbered(features...), Target: build.Shares{"forward": 1},
		InitialWeights: make([]float64, 6), Defaults: settings("prediction", 0.01, 100_000),
	}
	spec.Start = evenly(spec.States[:4])
	for s := 1; s < 8; s++ {
		spec.Transitions = append(spec.Transitions, build.Transition{From: named(s), Action: "forward", To: named(s + 1)})
	}
	spec.Transitions = append(spec.Transitions,
		build.Transition{From: named(8), Action: "forward", Reward: 1, Done: true},
		build.Transition{From: named(5, 6, 7, 8), Action: "retreat", Done: true})
	return spec.Build()
}
