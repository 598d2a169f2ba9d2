package catalog

import (
	"example.com/triadlab.git/envs/internal/build"
	"example.com/triadlab.git/envs/mdp"
)

func init() {
	Register(Builtin{
		Name:    "stay-or-go",
		Summary: "the two-state loop with a worse action beside the best, which the max passes over",
		Source:  "this project",
		Build: func(Args) (*mdp.MDP, error) {
			spec := twoStateLoop()
			spec.Transitions = append(spec.Transitions, build.Transition{From: []string{"s0"}, Action: "stay", To: []string{"s0"}, Reward: -0.5})
			return spec.Build()
		},
	})
}
