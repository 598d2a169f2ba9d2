package catalog

import (
	"slices"

	"example.com/triadlab.git/envs/mdp"
)

func init() {
	Register(Builtin{
		Name:    "baird-q",
		Summary: "linear Q-learning diverges under a fixed behavior, but not under an ε-greedy one",
		Source:  "Baird (1995), with the features of Zhang, Yao and Whiteson (2021)",
		Params: []Param{
			bairdStates(7),
			{Name: "features", Doc: "dashed has one private weight a state, or a copy of solid's features", Default: "private", Choices: []string{"private", "copied"}},
		},
		Build: bairdQ,
	})
}

// bairdQ keeps Baird's state features, which prediction reads, beside its action features.
func bairdQ(a Args) (*mdp.MDP, error) {
	n := a.Int("states")
	spec := baird(n)
	spec.Defaults["task"] = "control"
	if a.Text("features") == "private" {
		for s, state := range spec.States {
			spec.States[s].ActionFeatures = map[string][]float64{
				"solid":  slices.Concat(state.Features, make([]float64, n)),
				"dashed": oneHot(n+1+s, 2*n+1),
			}
		}
		spec.InitialActionWeights = slices.Concat(spec.InitialWeights, slices.Repeat([]float64{1}, n))
	}
	return spec.Build()
}
