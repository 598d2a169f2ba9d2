package catalog

import (
	"example.com/triadlab.git/envs/internal/build"
	"example.com/triadlab.git/envs/mdp"
)

func init() {
	Register(Builtin{
		Name:    "cliff",
		Summary: "Q-learning learns the path along the edge and falls off as it explores; SARSA keeps its distance",
		Source:  "Sutton and Barto (2018), example 6.6",
		Params:  []Param{{Name: "slip", Doc: "probability of moving at a right angle", Default: 0.0, Max: 1}},
		Build:   cliff,
	})
}

func cliff(a Args) (*mdp.MDP, error) {
	d := build.New("cliff", 1)
	d.AddGrid(build.Grid{Slip: a.Float("slip"), StepReward: -1, GoalReward: -1, CliffReward: -100, Rows: build.Names([]string{
		"............",
		"............",
		"............",
		"SCCCCCCCCCCG",
	})})
	d.Generator = &build.Generator{Kind: "tiles"}
	d.GivenWeights = build.Weights{Values: []float64{0}, Fill: true}
	d.Defaults = settings("control", 0.1, 100_000)
	d.Defaults["epsilon"] = 0.1
	return d.Finish()
}
