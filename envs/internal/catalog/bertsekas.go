package catalog

import (
	"example.com/triadlab.git/envs/internal/build"
	"example.com/triadlab.git/envs/mdp"
)

func init() {
	Register(Builtin{
		Name:    "bertsekas",
		Summary: "on-policy TD(0) converges, but to a far worse fit than Monte Carlo's",
		Source:  "Bertsekas (1995)" + unchecked,
		Params: []Param{
			{Name: "case", Doc: "a: only the last step pays 1; b: all pay 1 but the first, which pays −49", Default: "b", Choices: []string{"a", "b"}},
		},
		Build: bertsekas,
	})
}

// bertsekas counts down from state 50, with v(i) = i w. Its costs are kept as rewards of the same sign.
func bertsekas(a Args) (*mdp.MDP, error) {
	const n = 50
	spec := build.Spec{Gamma: 1, Start: build.Shares{named(n)[0]: 1}, InitialWeights: []float64{0}, Defaults: settings("prediction", 1e-4, 100_000)}
	for i := 1; i <= n; i++ {
		step := build.Transition{From: named(i), To: named(i - 1)}
		switch {
		case i == 1:
			step.To, step.Done, step.Reward = nil, true, 1
		case a.Text("case") == "a":
		case i == n:
			step.Reward = 1 - n
		default:
			step.Reward = 1
		}
		spec.States = append(spec.States, build.State{Name: named(i)[0], Features: []float64{float64(i)}})
		spec.Transitions = append(spec.Transitions, step)
	}
	return spec.Build()
}
