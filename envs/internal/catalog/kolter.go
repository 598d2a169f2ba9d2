package catalog

import (
	"example.com/triadlab.git/envs/internal/build"
	"example.com/triadlab.git/envs/mdp"
)

func init() {
	Register(Builtin{
		Name:    "kolter",
		Summary: "near p = 0.71 the TD fixed point is arbitrarily bad, and above it TD diverges",
		Source:  "Kolter (2011), as in Zhang, Yao and Whiteson (2021)",
		Params: []Param{
			{Name: "p", Doc: "share of the behavior's time in state 1", Default: 0.9, Min: 1e-6, Max: 1 - 1e-6},
			{Name: "epsilon", Doc: "how far the feature is from the true values", Default: 0.001, Min: -1, Max: 1},
		},
		Build: func(a Args) (*mdp.MDP, error) {
			states, p := numbered([]float64{1}, []float64{1.05 + a.Float("epsilon")}), a.Float("p")
			return jumps(states, []float64{1, 1.05}, []float64{0.5, 0.5}, []float64{p, 1 - p})
		},
	})
}

// jumps builds a task with an action to each state, so that a policy is its own state
// distribution. The rewards r = (I − γP) v give the target the values v.
func jumps(states []build.State, v, target, behavior []float64) (*mdp.MDP, error) {
	spec := build.Spec{
		Gamma: 0.99, States: states, Target: build.Shares{}, Behavior: build.Shares{},
		InitialWeights: make([]float64, len(states[0].Features)),
		Defaults:       settings("prediction", 0.01, 100_000),
	}
	for next, to := range states {
		action := "to-" + to.Name
		spec.Target[action], spec.Behavior[action] = target[next], behavior[next]
		for s := range states {
			spec.Transitions = append(spec.Transitions,
				build.Transition{From: named(s + 1), Action: action, To: named(next + 1), Reward: v[s] - float64(spec.Gamma*build.Dot(target, v))})
		}
	}
	return spec.Build()
}
